# Optimisation rules, and the walk that applies one to every trainable array of a model.
#
# All that changes from step to step lives in arrays, so a state can stay on the device.

export Descent, Momentum, Nesterov, RMSProp, AdaGrad, Adam, AdamW, AdaMax, AdaBelief, AdaDelta,
    AMSGrad, NAdam, OAdam, RAdam, Lion, Rprop, WeightDecay, SignDecay, ClipGrad, ClipNorm,
    OptimiserChain, AccumGrad

public AbstractRule, setup, trainable, update, update!

# A rule has `init(rule, x)` for its state, and `step!(rule, state, x, dx)` for what to subtract.
abstract type AbstractRule end

init(::AbstractRule, x) = nothing
as_element(x, value) = real(eltype(x))(value)

checked_rate(eta) = eta < 0 ? throw(DomainError(eta, "a step would climb the slope")) : eta

# Only a negative decay could make a running mean of squares negative. With that ruled out, its root
# needs no check, which would cost a pass over every parameter.
checked_decay(beta) = beta < 0 ? throw(DomainError(beta, "a decay starts at 0")) : beta
root_of_mean(square::FullFloat) = Core.sqrt(square)
root_of_mean(square::AbstractFloat) = oftype(square, Core.sqrt(Float32(square)))
root_of_mean(square) = sqrt(square)

struct Descent <: AbstractRule
    eta::Float64
end
Descent(; eta=0.1f0) = Descent(eta)
step!(rule::Descent, state, x, dx) = as_element(x, rule.eta) .* dx

struct Momentum <: AbstractRule
    eta::Float64
    rho::Float64
    Momentum(eta, rho=0.9) = new(checked_rate(eta), rho)
end
Momentum(; eta=0.01, rho=0.9) = Momentum(eta, rho)
init(::Momentum, x) = zero(x)
step!(rule::Momentum, velocity, x, dx) =
    velocity .= as_element(x, rule.rho) .* velocity .+ as_element(x, rule.eta) .* dx

struct Adam <: AbstractRule
    eta::Float64
    beta::Tuple{Float64,Float64}
    epsilon::Float64
    Adam(eta, beta=(0.9, 0.999), epsilon=1e-8) =
        new(checked_rate(eta), (beta[1], checked_decay(beta[2])), epsilon)
end
Adam(; eta=0.001, beta=(0.9, 0.999), epsilon=1e-8) = Adam(eta, beta, epsilon)
init(rule::Adam, x) = (zero(x), zero(x), [as_element(x, rule.beta[1]), as_element(x, rule.beta[2])])

# In Float16 the usual `epsilon` would round to zero.
function step!(rule::Adam, state, x, dx)
    ϵ = as_element(x, rule.epsilon)
    is_lifted = ϵ isa Float16 && rule.epsilon != 0
    return adam_step!(rule, is_lifted ? max(ϵ, oftype(ϵ, 1e-7)) : ϵ, state, x, dx)
end

function adam_step!(rule, ϵ, (mean, square, decayed), x, dx)
    η, β₁, β₂ = map(value -> as_element(x, value), (rule.eta, rule.beta...))
    mean .= β₁ .* mean .+ (1 - β₁) .* dx
    square .= β₂ .* square .+ (1 - β₂) .* abs2.(dx)
    change = mean ./ (1 - decayed[1]) ./ (root_of_mean.(square ./ (1 - decayed[2])) .+ ϵ) .* η
    decayed .*= (β₁, β₂)
    return change
end

struct AdamW <: AbstractRule
    adam::Adam
    decay::Float64
end

AdamW(eta, beta=(0.9, 0.999), lambda=0.0, epsilon=1e-8; couple=true) =
    AdamW(Adam(eta, beta, epsilon), couple ? eta * lambda : lambda)
AdamW(; eta=0.001, beta=(0.9, 0.999), lambda=0.0, epsilon=1e-8, couple=true) =
    AdamW(eta, beta, lambda, epsilon; couple)
init(rule::AdamW, x) = init(rule.adam, x)
step!((; adam, decay)::AdamW, state, x, dx) =
    adam_step!(adam, as_element(x, adam.epsilon), state, x, dx) .+ as_element(x, decay) .* x

struct WeightDecay <: AbstractRule
    lambda::Float64
end
WeightDecay(; lambda=5e-4) = WeightDecay(lambda)
step!(rule::WeightDecay, state, x, dx) = dx .+ as_element(x, rule.lambda) .* x

struct ClipGrad <: AbstractRule
    delta::Float64
end
ClipGrad(; delta=10) = ClipGrad(delta)
step!(rule::ClipGrad, state, x, dx) = (limit = as_element(x, rule.delta); clamp.(dx, -limit, limit))

struct OptimiserChain{T<:Tuple} <: AbstractRule
    opts::T
end
OptimiserChain(rules::AbstractRule...) = OptimiserChain(rules)
init(chain::OptimiserChain, x) = map(rule -> init(rule, x), chain.opts)
step!(chain::OptimiserChain, states, x, dx) =
    fold((change, (rule, state)) -> step!(rule, state, x, change), dx, zip(chain.opts, states))

struct Leaf{R,S}
    rule::R
    state::S
end

# The state of a field that is trained only if it equals an item of `trainable`'s tuple.
struct Chosen{S}
    is_trained::Bool
    state::S
end

# A model is a tree of structs and tuples, with arrays at its leaves.
is_leaf(x) = x isa Union{AbstractArray,Number} || nfields(x) == 0
is_parameter(x) = x isa AbstractArray{<:Union{AbstractFloat,Complex{<:AbstractFloat}}}
children(x) = x isa AnyTuple ? x : NamedTuple{fieldnames(typeof(x))}(Core.fields(x))
trainable(x) = x isa AnyTuple ? x : children(x)[trainable_names(x)]
child_keys(x) = x isa Tuple ? ntuple(identity, length(x)) : fieldnames(typeof(x))

function setup(rule::AbstractRule, model)
    Core.any_shared(parameters(model)) &&
        argument_error("tied weights are not supported: the model holds one array in two places")
    return state_tree(rule, model)
end

function parameters(x)
    x isa AbstractArray && !(eltype(x) <: Number) && unsupported(
        string("training a model that holds a ", typeof(x)), "keep its layers in a tuple")
    is_leaf(x) && return is_parameter(x) ? (dense_storage(x),) : ()
    return fold_tuple((found, child) -> (found..., parameters(child)...), (), Tuple(trainable(x)))
end

dense_storage(x) = x isa Union{Turned,SubArray,ReshapedArray} ? dense_storage(parent(x)) : dense(x)

function state_tree(rule, x)
    is_leaf(x) && return is_parameter(x) ? Leaf(rule, init(rule, x)) : ()
    x isa Tuple && return map(child -> state_tree(rule, child), x)
    trained = trainable(x)
    trained isa Tuple && return map(child -> chosen_state(rule, child, trained), children(x))
    trained isa NamedTuple && all_of(key -> key in child_keys(x), keys(trained)) || Core.refuse(
        string("ArgumentError: `trainable` of a ", typeof(x), " gives a ", typeof(trained)),
        "return a named tuple of some of its fields")
    state(key) = key in keys(trained) ? state_tree(rule, trained[key]) : ()
    return NamedTuple{child_keys(x)}(map(state, child_keys(x)))
end

# A tuple has no names, so Optimisers finds its items among the fields by their values.
function chosen_state(rule, child, trained)
    is_leaf(child) && !is_parameter(child) && return ()
    is_trained = fold_tuple(|, false, map(item -> item == child, trained))
    Core.is_constant(is_trained) || return Chosen(is_trained, state_tree(rule, child))
    return is_trained ? state_tree(rule, child) : ()
end

update!(state, model, gradient) = state, replaced(apply_gradient!(state, model, gradient), model)

update(state, model, gradient) = update!(deepcopy(state), deepcopy(model), gradient)

replaced(new, old) = new === nothing ? old : new

# Optimisers does not write through a view: the model that it returns has a new array there.
is_view(x) = x isa Union{Turned,ReshapedArray,PermutedDimsArray} ? is_view(parent(x)) : x isa SubArray

# Gives what takes the place of `x`, or `nothing` if that is `x` itself.
function apply_gradient!(state, x, dx)
    (dx === nothing || state === ()) && return nothing
    state isa Chosen && return state.is_trained ? apply_gradient!(state.state, x, dx) : nothing
    if state isa Leaf
        change = step!(state.rule, state.state, x, dx)
        is_view(x) && return eltype(x).(x .- change)
        x .-= change
        return nothing
    end
    fields = map(key -> apply_gradient!(state[key], getfield(x, key), dx[key]), child_keys(x))
    all_of(isnothing, fields) && return nothing
    return Core.rebuild(x, map(replaced, fields, Core.fields(x)))
end
