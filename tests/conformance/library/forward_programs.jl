using LinearAlgebra
using ForwardDiff
using Zygote

const D = ForwardDiff.derivative

elementary(x) = [sqrt(x), cbrt(x), exp2(x), log10(x), tan(x), acos(x), asinh(x), sinpi(x),
    hypot(x, 2), atan(1, x), x^x, ℯ^x, x^-2, mod(7x, 1), max(x, 0), floor(5x) * x, abs(x + 2im)]
slopes(x::Float64) = D(elementary, x)

raised(f, order) = order == 0 ? f : x -> D(raised(f, order - 1), x)

function nested(a::Float64)
    apart = D(x -> x * D(y -> x + y, 1.0), a)
    over_reverse = D(c -> Zygote.gradient(x -> c * x^2 + sin(c * x), 1.5)[1], a)
    under_reverse = Zygote.gradient(c -> D(x -> c * x^3, c), a)[1]
    return apart, raised(t -> t * sin(t), 3)(a), over_reverse, under_reverse
end

function spring!(u, p)
    u[1], u[2] = 1, 0
    for _ in 1:10
        u .+= 0.1 .* [u[2], -p[1] * u[1] - p[2] * u[2]]
        u[1] < 0.8 && (u[2] *= 0.9)
    end
end

function valley(x)
    total = 0
    for i in 1:length(x)-1
        total += 100 * (x[i+1] - x[i]^2)^2 + (1 - x[i])^2
    end
    return total
end

function in_place(p::Vector{Float64})
    u, J, H = zeros(2), zeros(2, 2), zeros(2, 2)
    ForwardDiff.jacobian!(J, spring!, u, p)
    ForwardDiff.hessian!(H, valley, p)
    return u, J, H, ForwardDiff.jacobian(q -> Zygote.gradient(r -> sum(r .^ 3) * r[1], q)[1], p)
end

solved(b::Vector{Float64}) = ForwardDiff.jacobian(x -> [[x[1] 1; 2 x[2]] \ x; norm(x)], b)

#? slopes(0.3)
#? nested(0.7)
#? in_place([2.0, 0.3])
#? solved([3.0, 2.0])
