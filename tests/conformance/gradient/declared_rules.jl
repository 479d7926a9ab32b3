# Each rule differs from the true derivative, so that its use shows.
using ChainRulesCore, Zygote
using Zygote: @adjoint

scaled(x, y; by=1) = by * x * y
@adjoint scaled(x::T, y; by=1) where {T<:Real} = scaled(x, y; by), d -> (10by * d, nothing)

struct Point
    x::Float64
    y::Float32
end
@adjoint Point(a, b) = Point(a, b), p -> (2p.x, 3p.y)

bump(x, y) = x^2 + y
@scalar_rule bump(x, y::Real) (Ω, 7)
both(x) = (x, -x)
@scalar_rule(both(x), @setup(twice = 2x), twice, 100)

noise(x, rest...) = sum(x) + length(rest)
@non_differentiable noise(::Vector, ::Any...)

halves(v) = (low=v[1:2], high=v[3:end], count=length(v), turned=Complex(v[1], v[2]))
function ChainRulesCore.rrule(::typeof(halves), v)
    back(d) = (NoTangent(), @thunk(ProjectTo(v)(vcat(2 .* d.low, 3 .* d.high) .+ imag(d.turned))))
    return halves(v), back
end

doubly(f, x) = f(x)
function ChainRulesCore.rrule(config::RuleConfig{>:HasReverseMode}, ::typeof(doubly), f, x)
    value, back = rrule_via_ad(config, f, x)
    return value, d -> (NoTangent(), back(2d)...)
end

adjoints(x::Float64) = gradient(t -> scaled(t, t; by=2) + (p = Point(t, t); p.x + p.y^2), x)[1]
scalar_rules(v::Vector{Float64}) = gradient(w -> sum(bump.(w, w[1])) + sum(both(w[2]) .* (1, 2)), v)[1]
cut_off(v::Vector{Float64}) =
    gradient(w -> noise(w, 1, 2) * w[1] + w[2] * @ignore_derivatives(sum(abs2, w)), v)[1]
structured(v::Vector{Float64}) =
    gradient(w -> (h = halves(w); sum(abs2, h.low) + h.count * sum(h.high) + imag(h.turned)), v)[1]
configured(x::Float64, a::Float64) = gradient((t, b) -> doubly(s -> b * sin(s), t), x, a)

#? adjoints(0.75)
#? scalar_rules(data(Float64, 3))
#? cut_off(data(Float64, 3))
#? structured(data(Float64, 5))
#? configured(0.3, 1.5)
