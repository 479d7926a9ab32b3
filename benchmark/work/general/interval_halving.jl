function gauss(f, a, b)
    middle, half = (a + b) / 2, (b - a) / 2
    offset = half * sqrt(3 / 5)
    return half * (5f(middle - offset) + 8f(middle) + 5f(middle + offset)) / 9
end

function integrate(f, a, b, tolerance)
    pending, total = [(a, b, gauss(f, a, b))], 0.0
    while !isempty(pending)
        low, high, whole = pop!(pending)
        middle = (low + high) / 2
        left, right = gauss(f, low, middle), gauss(f, middle, high)
        if abs(left + right - whole) < tolerance
            total += left + right
        else
            push!(pending, (low, middle, left), (middle, high, right))
        end
    end
    return total
end

interval_halving(widths::Vector{Float64}) =
    [integrate(x -> sqrt(x) / (w^2 + (x - 0.3)^2), 0.0, 1.0, 1e-11) for w in widths]

inputs() = (0.001 .+ 0.01 .* rand(20_000),)
