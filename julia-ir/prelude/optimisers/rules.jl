# Optimisation rules.
#
# Ours have `step!(rule, state, x, dx)`, which gives what to subtract. All that it changes lies in
# the state's arrays, so a state stays on the device. A user's rule has `apply!`, which gives a new one.

using Functors
using LinearAlgebra

export AbstractRule, AccumGrad, AdaBelief, AdaDelta, AdaGrad, AdaMax, Adam, AdamW, AMSGrad, ClipGrad,
    ClipNorm, Descent, Lion, MixedPrecision, Momentum, NAdam, Nesterov, OAdam, OptimiserChain, RAdam,
    RMSProp, Rprop, SignDecay, WeightDecay

public apply!, init

abstract type AbstractRule end
abstract type SteppingRule <: AbstractRule end

init(::SteppingRule, x) = nothing
apply!(rule::SteppingRule, state, x, dx) = (state, step!(rule, state, x, dx))

# Whether `apply!` gives back the state that it was given.
keeps_state(rule) = rule isa SteppingRule

as_element(x, value) = real(eltype(x))(value)
as_elements(x, values...) = map(value -> as_element(x, value), values)
filled_like(x, value) = fill(eltype(x)(value), size(x))

checked_rate(eta) = eta < 0 ? throw(DomainError(eta, "a step would climb the slope")) : eta

# Only a negative decay could make a running mean of squares negative. With that ruled out, its root
# needs no check, which would cost a pass over every parameter.
checked_decay(beta) = beta < 0 ? throw(DomainError(beta, "a decay starts at 0")) : beta
checked_decays(beta) = (beta[1], checked_decay(beta[2]))
root_of_mean(square::FullFloat) = Core.sqrt(square)
root_of_mean(square::AbstractFloat) = oftype(square, Core.sqrt(Float32(square)))
root_of_mean(square) = sqrt(square)

# In Float16 the usual `epsilon` would round to zero.
function smallest_divisor(rule, x)
    ϵ = as_element(x, rule.epsilon)
    return ϵ isa Float16 && rule.epsilon != 0 ? max(ϵ, oftype(ϵ, 1e-7)) : ϵ
end

struct Descent <: SteppingRule
    eta::Float64
end
Descent(; eta=0.1f0) = Descent(eta)
step!(rule::Descent, state, x, dx) = as_element(x, rule.eta) .* dx

struct Momentum <: SteppingRule
    eta::Float64
    rho::Float64
    Momentum(eta, rho=0.9) = new(checked_rate(eta), rho)
end
Momentum(; eta=0.01, rho=0.9) = Momentum(eta, rho)
init(::Momentum, x) = zero(x)
step!(rule::Momentum, velocity, x, dx) =
    velocity .= as_element(x, rule.rho) .* velocity .+ as_element(x, rule.eta) .* dx

struct Nesterov <: SteppingRule
    eta::Float64
    rho::Float64
    Nesterov(eta, rho=0.9) = new(checked_rate(eta), rho)
end
Nesterov(; eta=0.001, rho=0.9) = Nesterov(eta, rho)
init(::Nesterov, x) = zero(x)

function step!(rule::Nesterov, velocity, x, dx)
    η, ρ = as_elements(x, rule.eta, rule.rho)
    velocity .= ρ .* velocity .- η .* dx
    return η .* dx .- ρ .* velocity
end

struct RMSProp <: SteppingRule
    eta::Float64
    rho::Float64
    epsilon::Float64
    centred::Bool
    RMSProp(eta, rho, epsilon, centred) = new(checked_rate(eta), checked_decay(rho), epsilon, centred)
end
RMSProp(eta, rho=0.9, epsilon=1e-8; centred=false, centered=false) =
    RMSProp(eta, rho, epsilon, centred | centered)
RMSProp(; eta=0.001, rho=0.9, epsilon=1e-8, keywords...) = RMSProp(eta, rho, epsilon; keywords...)
init(rule::RMSProp, x) = (zero(x), rule.centred ? zero(x) : false)

function step!(rule::RMSProp, (square, mean), x, dx)
    (η, ρ), ϵ = as_elements(x, rule.eta, rule.rho), smallest_divisor(rule, x)
    square .= ρ .* square .+ (1 - ρ) .* abs2.(dx)
    mean isa Bool && return dx .* η ./ (root_of_mean.(square) .+ ϵ)
    mean .= ρ .* mean .+ (1 - ρ) .* dx
    return dx .* η ./ (sqrt.(square .- abs2.(mean)) .+ ϵ)
end

struct Rprop <: SteppingRule
    eta::Float64
    ell::Tuple{Float64,Float64}
    gamma::Tuple{Float64,Float64}
    Rprop(eta, ell=(0.5, 1.2), gamma=(1e-6, 50.0)) = new(checked_rate(eta), ell, gamma)
end
Rprop(; eta=1e-3, ell=(0.5, 1.2), gamma=(1e-6, 50.0)) = Rprop(eta, ell, gamma)
init(rule::Rprop, x) = (zero(x), filled_like(x, rule.eta))

function step!(rule::Rprop, (earlier, strides), x, dx)
    shrink, grow, shortest, longest = as_elements(x, rule.ell..., rule.gamma...)
    agreement = earlier .* dx
    adapted(stride, sign) =
        sign > 0 ? min(stride * grow, longest) : sign < 0 ? max(stride * shrink, shortest) : stride
    strides .= adapted.(strides, agreement)
    earlier .= ifelse.(agreement .< 0, zero(eltype(dx)), dx)
    return strides .* sign.(earlier)
end

struct AdaGrad <: SteppingRule
    eta::Float64
    epsilon::Float64
    AdaGrad(eta, epsilon=1e-8) = new(checked_rate(eta), epsilon)
end
AdaGrad(; eta=0.1, epsilon=1e-8) = AdaGrad(eta, epsilon)
init(rule::AdaGrad, x) = filled_like(x, rule.epsilon)

function step!(rule::AdaGrad, squares, x, dx)
    squares .+= abs2.(dx)
    return dx .* as_element(x, rule.eta) ./ (sqrt.(squares) .+ smallest_divisor(rule, x))
end

struct AdaDelta <: SteppingRule
    rho::Float64
    epsilon::Float64
    AdaDelta(rho, epsilon=1e-8) = new(rho, epsilon)
end
AdaDelta(; rho=0.9, epsilon=1e-8) = AdaDelta(rho, epsilon)
init(::AdaDelta, x) = (zero(x), zero(x))

function step!(rule::AdaDelta, (of_slopes, of_changes), x, dx)
    ρ, ϵ = as_element(x, rule.rho), smallest_divisor(rule, x)
    of_slopes .= ρ .* of_slopes .+ (1 - ρ) .* abs2.(dx)
    change = dx .* sqrt.(of_changes .+ ϵ) ./ sqrt.(of_slopes .+ ϵ)
    of_changes .= ρ .* of_changes .+ (1 - ρ) .* abs2.(change)
    return change
end

struct Lion <: SteppingRule
    eta::Float64
    beta::Tuple{Float64,Float64}
    Lion(eta, beta=(0.9, 0.999)) = new(checked_rate(eta), beta)
end
Lion(; eta=0.001, beta=(0.9, 0.999)) = Lion(eta, beta)
init(::Lion, x) = zero(x)

# Optimisers weighs the new slope by β₂, where the paper weighs the old mean by it.
function step!(rule::Lion, mean, x, dx)
    η, β₁, β₂ = as_elements(x, rule.eta, rule.beta...)
    mean .= β₂ .* dx .+ (1 - β₂) .* mean
    return η .* sign.((β₂ - β₁) .* dx .+ β₁ .* mean)
end

# Rules that change a gradient, for a later rule in a chain.

struct WeightDecay <: SteppingRule
    lambda::Float64
end
WeightDecay(; lambda=5e-4) = WeightDecay(lambda)
step!(rule::WeightDecay, state, x, dx) = dx .+ as_element(x, rule.lambda) .* x

struct SignDecay <: SteppingRule
    lambda::Float64
end
SignDecay(; lambda=1e-3) = SignDecay(lambda)
step!(rule::SignDecay, state, x, dx) = dx .+ as_element(x, rule.lambda) .* sign.(x)

struct ClipGrad <: SteppingRule
    delta::Float64
end
ClipGrad(; delta=10) = ClipGrad(delta)
step!(rule::ClipGrad, state, x, dx) = (limit = as_element(x, rule.delta); clamp.(dx, -limit, limit))

struct ClipNorm <: SteppingRule
    omega::Float64
    p::Float64
    throw::Bool
end
ClipNorm(omega=10, p=2; throw::Bool=true) = ClipNorm(omega, p, throw)

function step!(rule::ClipNorm, state, x, dx)
    length = rule.p == 2 ? norm(dx) : norm(dx, rule.p)
    rule.throw && !isfinite(length) &&
        throw(DomainError(length, "a gradient whose norm is not finite cannot be clipped"))
    return dx .* as_element(x, min(rule.omega / length, 1))
end

struct AccumGrad <: AbstractRule
    n::Int
    AccumGrad(n) = n > 0 ? new(n) : argument_error("a step takes the mean of 1 or more gradients")
end
init(::AccumGrad, x) = (zero(x), 1)

function apply!(rule::AccumGrad, (total, place), x, dx)
    total .= ifelse.(place == 1, zero(eltype(total)), total) .+ dx ./ rule.n
    return place == rule.n ? ((total, 1), total) : ((total, place + 1), nothing)
end

# Rules that hold others.

struct OptimiserChain{T<:Tuple} <: AbstractRule
    opts::T
end
OptimiserChain(rules::AbstractRule...) = OptimiserChain(rules)
init(chain::OptimiserChain, x) = map(rule -> init(rule, x), chain.opts)
keeps_state(chain::OptimiserChain) = all_of(keeps_state, chain.opts)

function apply!(chain::OptimiserChain, states, x, dx)
    return fold(((), dx), zip(chain.opts, states)) do (done, change), (rule, state)
        next, rest = is_absent(change) ? (state, change) : apply!(rule, state, x, change)
        ((done..., next), rest)
    end
end

struct MixedPrecision{T<:Number,R<:AbstractRule} <: AbstractRule
    rule::R
end
MixedPrecision(rule::AbstractRule) = MixedPrecision(Float32, rule)
MixedPrecision(T::Type, rule::AbstractRule) = MixedPrecision{T,typeof(rule)}(rule)
init(mixed::MixedPrecision{T}, x) where {T} = (wide = T.(x); (wide, init(mixed.rule, wide)))
keeps_state(mixed::MixedPrecision) = keeps_state(mixed.rule)

function apply!(mixed::MixedPrecision, (wide, state), x, dx)
    next, change = apply!(mixed.rule, state, wide, dx)
    is_absent(change) || (wide .-= change)
    is_view(x) && return (wide, next), eltype(x).(x .- wide)
    x .= wide
    return (wide, next), nothing
end
