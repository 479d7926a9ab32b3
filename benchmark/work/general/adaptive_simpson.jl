function refine(f, a, b, fa, fm, fb, whole, tolerance)
    m = (a + b) / 2
    fl, fr = f((a + m) / 2), f((m + b) / 2)
    left, right = (m - a) / 6 * (fa + 4fl + fm), (b - m) / 6 * (fm + 4fr + fb)
    abs(left + right - whole) <= 15tolerance && return left + right + (left + right - whole) / 15
    return refine(f, a, m, fa, fl, fm, left, tolerance / 2) +
           refine(f, m, b, fm, fr, fb, right, tolerance / 2)
end

function integrate(f, a, b, tolerance)
    fa, fm, fb = f(a), f((a + b) / 2), f(b)
    return refine(f, a, b, fa, fm, fb, (b - a) / 6 * (fa + 4fm + fb), tolerance)
end

adaptive_simpson(rates::Vector{Float64}) =
    [integrate(x -> exp(-x) * sin(rate * x^2), 0.0, 4.0, 1e-10) for rate in rates]

inputs() = (1 .+ 4 .* rand(800),)
