# Adam and its relatives. Their state starts with running means of the slope and of its square, and
# the powers of the two decays.

abstract type AdamRule <: SteppingRule end

adam_fields(eta, beta, epsilon) = (checked_rate(eta), checked_decays(beta), epsilon)
adam_state(rule, x) = (zero(x), zero(x), [as_elements(x, rule.beta...)...])
init(rule::AdamRule, x) = adam_state(rule, x)

# Gives the weights that the two means have gathered by this step.
function advance_powers!(powers, rule, x)
    weights = (1 - powers[1], 1 - powers[2])
    powers .*= as_elements(x, rule.beta...)
    return weights
end

function advance_means!(mean, square, rule, x, dx)
    β₁, β₂ = as_elements(x, rule.beta...)
    mean .= β₁ .* mean .+ (1 - β₁) .* dx
    square .= β₂ .* square .+ (1 - β₂) .* abs2.(dx)
end

# Before the rate.
function adam_direction!(rule, ϵ, (mean, square, powers), x, dx)
    advance_means!(mean, square, rule, x, dx)
    first, second = advance_powers!(powers, rule, x)
    return mean ./ first ./ (root_of_mean.(square ./ second) .+ ϵ)
end

struct Adam <: AdamRule
    eta::Float64
    beta::Tuple{Float64,Float64}
    epsilon::Float64
    Adam(eta, beta=(0.9, 0.999), epsilon=1e-8) = new(adam_fields(eta, beta, epsilon)...)
end
Adam(; eta=0.001, beta=(0.9, 0.999), epsilon=1e-8) = Adam(eta, beta, epsilon)
step!(rule::Adam, state, x, dx) =
    adam_direction!(rule, smallest_divisor(rule, x), state, x, dx) .* as_element(x, rule.eta)

struct AdamW <: AdamRule
    eta::Float64
    beta::Tuple{Float64,Float64}
    lambda::Float64
    epsilon::Float64
    couple::Bool
    AdamW(eta, beta, lambda, epsilon, couple) =
        new(checked_rate(eta), checked_decays(beta), lambda, epsilon, couple)
end
AdamW(eta, beta=(0.9, 0.999), lambda=0.0, epsilon=1e-8; couple=true) =
    AdamW(eta, beta, lambda, epsilon, couple)
AdamW(; eta=0.001, beta=(0.9, 0.999), lambda=0.0, epsilon=1e-8, couple=true) =
    AdamW(eta, beta, lambda, epsilon, couple)

function step!(rule::AdamW, state, x, dx)
    η, ϵ, decay = as_elements(x, rule.eta, rule.epsilon, ifelse(rule.couple, rule.eta, 1) * rule.lambda)
    return adam_direction!(rule, ϵ, state, x, dx) .* η .+ decay .* x
end

struct RAdam <: AdamRule
    eta::Float64
    beta::Tuple{Float64,Float64}
    epsilon::Float64
    RAdam(eta, beta=(0.9, 0.999), epsilon=1e-8) = new(adam_fields(eta, beta, epsilon)...)
end
RAdam(; eta=0.001, beta=(0.9, 0.999), epsilon=1e-8) = RAdam(eta, beta, epsilon)
init(rule::RAdam, x) = (adam_state(rule, x)..., [1])

# The first steps have too few squares to divide by.
function step!(rule::RAdam, (mean, square, powers, count), x, dx)
    η, β₂ = as_elements(x, rule.eta, rule.beta[2])
    longest = 2 / (1 - β₂) - 1
    span = longest - 2 * count[1] * powers[2] / (1 - powers[2])
    count .+= 1
    advance_means!(mean, square, rule, x, dx)
    first, second = advance_powers!(powers, rule, x)
    span > 4 || return mean ./ first .* η
    trust = sqrt((span - 4) * (span - 2) * longest / ((longest - 4) * (longest - 2) * span))
    return mean ./ first ./ (root_of_mean.(square ./ second) .+ smallest_divisor(rule, x)) .* η .* trust
end

struct AdaMax <: AdamRule
    eta::Float64
    beta::Tuple{Float64,Float64}
    epsilon::Float64
    AdaMax(eta, beta=(0.9, 0.999), epsilon=1e-8) = new(adam_fields(eta, beta, epsilon)...)
end
AdaMax(; eta=0.001, beta=(0.9, 0.999), epsilon=1e-8) = AdaMax(eta, beta, epsilon)

function step!(rule::AdaMax, (mean, peak, powers), x, dx)
    η, β₁, β₂ = as_elements(x, rule.eta, rule.beta...)
    mean .= β₁ .* mean .+ (1 - β₁) .* dx
    peak .= max.(β₂ .* peak, abs.(dx))
    return (η / advance_powers!(powers, rule, x)[1]) .* mean ./ (peak .+ smallest_divisor(rule, x))
end

struct OAdam <: AdamRule
    eta::Float64
    beta::Tuple{Float64,Float64}
    epsilon::Float64
    OAdam(eta, beta=(0.5, 0.9), epsilon=1e-8) = new(adam_fields(eta, beta, epsilon)...)
end
OAdam(; eta=0.001, beta=(0.5, 0.9), epsilon=1e-8) = OAdam(eta, beta, epsilon)
init(rule::OAdam, x) = (adam_state(rule, x)..., zero(x))

function step!(rule::OAdam, state, x, dx)
    own = adam_direction!(rule, smallest_divisor(rule, x), state, x, dx) .* as_element(x, rule.eta)
    change = 2 .* own .- state[4]
    state[4] .= own
    return change
end

struct AMSGrad <: AdamRule
    eta::Float64
    beta::Tuple{Float64,Float64}
    epsilon::Float64
    AMSGrad(eta, beta=(0.9, 0.999), epsilon=1e-8) = new(adam_fields(eta, beta, epsilon)...)
end
AMSGrad(; eta=0.001, beta=(0.9, 0.999), epsilon=1e-8) = AMSGrad(eta, beta, epsilon)
init(rule::AMSGrad, x) = ntuple(_ -> filled_like(x, rule.epsilon), 3)

function step!(rule::AMSGrad, (mean, square, peak), x, dx)
    advance_means!(mean, square, rule, x, dx)
    peak .= max.(peak, square)
    return as_element(x, rule.eta) .* mean ./ (root_of_mean.(peak) .+ smallest_divisor(rule, x))
end

struct NAdam <: AdamRule
    eta::Float64
    beta::Tuple{Float64,Float64}
    epsilon::Float64
    NAdam(eta, beta=(0.9, 0.999), epsilon=1e-8) = new(adam_fields(eta, beta, epsilon)...)
end
NAdam(; eta=0.001, beta=(0.9, 0.999), epsilon=1e-8) = NAdam(eta, beta, epsilon)

function step!(rule::NAdam, (mean, square, powers), x, dx)
    η, β₁, β₂ = as_elements(x, rule.eta, rule.beta...)
    advance_means!(mean, square, rule, x, dx)
    first, second = advance_powers!(powers, rule, x)
    ahead = β₁ .* mean ./ (1 - powers[1]) .+ (1 - β₁) .* dx ./ first
    return ahead ./ (root_of_mean.(square .* β₂ ./ second) .+ smallest_divisor(rule, x)) .* η
end

struct AdaBelief <: AdamRule
    eta::Float64
    beta::Tuple{Float64,Float64}
    epsilon::Float64
    AdaBelief(eta, beta=(0.9, 0.999), epsilon=1e-16) = new(adam_fields(eta, beta, epsilon)...)
end
AdaBelief(; eta=0.001, beta=(0.9, 0.999), epsilon=1e-16) = AdaBelief(eta, beta, epsilon)

function step!(rule::AdaBelief, (mean, spread, powers), x, dx)
    (η, β₁, β₂), ϵ = as_elements(x, rule.eta, rule.beta...), smallest_divisor(rule, x)
    mean .= β₁ .* mean .+ (1 - β₁) .* dx
    spread .= β₂ .* spread .+ (1 - β₂) .* abs2.(dx .- mean) .+ ϵ
    first, second = advance_powers!(powers, rule, x)
    return η .* mean ./ first ./ (root_of_mean.(spread ./ second) .+ ϵ)
end
