# The tree that holds a rule and its state for every trainable array of a model.

using ChainRulesCore

public adjust, adjust!, freeze!, Leaf, setup, thaw!, trainable

mutable struct Leaf{R,S}
    rule::R
    state::S
    frozen::Bool
end
Leaf(rule, state; frozen::Bool=false) = Leaf(rule, state, frozen)

# The state of a field that is trained only if it equals an item of `trainable`'s tuple.
struct Chosen{S}
    is_trained::Bool
    state::S
end

is_parameter(x) = x isa AbstractArray{<:Union{AbstractFloat,Complex{<:AbstractFloat}}} &&
    !is_read_only(x isa Turned ? parent(x) : x)

# Such a matrix is trained as its parent, which another layer may hold too.
is_turned_array(x) = x isa Turned && parent(x) isa Matrix{<:AbstractFloat}

trainable(x) = x isa AnyTuple ? x : children(x)[trainable_names(x)]

function setup(rule::AbstractRule, model)
    arrays = parameters(model)
    all_of(x -> !(x isa Turned), arrays) || !Core.any_shared(map(dense_storage, arrays)) ||
        argument_error("a weight can be tied to a transpose only if it is a real matrix")
    return state_tree(rule, model, new_walk())
end

# A tied one is there once for each place. Those of an array of layers are left out.
function parameters(x)
    is_turned_array(x) && return (parent(x),)
    is_leaf(x) && return is_parameter(x) ? (x,) : ()
    return fold_tuple((found, child) -> (found..., parameters(child)...), (), trained_fields(x))
end

# In the order of the fields, whichever `trainable` has.
function trained_fields(x)
    trained = trainable(x)
    trained isa NamedTuple || return trained
    return map(key -> trained[key], filter(key -> key in keys(trained), child_keys(x)))
end

dense_storage(x) = x isa Union{Turned,SubArray,ReshapedArray} ? dense_storage(parent(x)) : dense(x)

function state_tree(rule, x, walk)
    inner(child) = state_tree(rule, child, walk)
    is_turned_array(x) && return (; parent=inner(parent(x)))
    holds_layers(x) && return map(item -> state_tree(rule, item, new_walk()), x)
    is_parameter(x) && return Core.once(A -> Leaf(rule, init(rule, A), false), walk, x)
    is_leaf(x) && return ()
    x isa Tuple && return map(inner, x)
    trained = trainable(x)
    trained isa Tuple && return map(child -> chosen_state(inner, child, trained), children(x))
    trained isa NamedTuple && all_of(key -> key in child_keys(x), keys(trained)) || Core.refuse(
        string("ArgumentError: `trainable` of a ", typeof(x), " gives a ", typeof(trained)),
        "return a named tuple of some of its fields")
    state(key) = key in keys(trained) ? inner(trained[key]) : ()
    return NamedTuple{child_keys(x)}(map(state, child_keys(x)))
end

# A tuple has no names, so Optimisers finds its items among the fields by their values.
function chosen_state(state_of, child, trained)
    is_leaf(child) && !is_parameter(child) && !holds_layers(child) && return ()
    is_trained = fold_tuple(|, false, map(item -> item == child, trained))
    Core.is_constant(is_trained) || return Chosen(is_trained, state_of(child))
    return is_trained ? state_of(child) : ()
end

function each_leaf(visit, tree)
    tree isa Leaf && return (visit(tree); nothing)
    tree isa Chosen && return each_leaf(visit, tree.state)
    tree isa AnyTuple || holds_layers(tree) || Core.refuse(
        string("ArgumentError: a ", typeof(tree), " is no part of an optimiser's state"),
        "pass what `setup` gave, in the place of the model")
    foreach(part -> each_leaf(visit, part), tree isa NamedTuple ? values(tree) : tree)
end

freeze!(tree) = each_leaf(leaf -> leaf.frozen = true, tree)
thaw!(tree) = each_leaf(leaf -> leaf.frozen = false, tree)

adjust!(tree, eta::Real) = each_leaf(leaf -> leaf.rule = adjust(leaf.rule, eta), tree)
adjust!(tree; settings...) = each_leaf(leaf -> leaf.rule = adjust(leaf.rule; settings...), tree)

adjust(tree, eta::Real) = (copied = deepcopy(tree); adjust!(copied, eta); copied)
adjust(tree; settings...) = (copied = deepcopy(tree); adjust!(copied; settings...); copied)
adjust(rule::AbstractRule, eta::Real) = adjust(rule; eta)
adjust(chain::OptimiserChain, eta::Real) = OptimiserChain(map(rule -> adjust(rule, eta), chain.opts))
adjust(chain::OptimiserChain; settings...) =
    OptimiserChain(map(rule -> adjust(rule; settings...), chain.opts))
adjust(mixed::MixedPrecision{T}; settings...) where {T} =
    MixedPrecision(T, adjust(mixed.rule; settings...))

# A field keeps its type, so that the state does.
function adjust(rule::AbstractRule; settings...)
    isempty(settings) && argument_error("`adjust` needs a rate, or settings by their names")
    rule isa RMSProp && haskey(settings, :centred) &&
        argument_error("`centred` decides what the state holds, so it needs a new `setup`")
    field(name, old) = haskey(settings, name) ? convert(typeof(old), settings[name]) : old
    return with_fields(rule, map(field, fieldnames(typeof(rule)), Core.fields(rule)))
end
