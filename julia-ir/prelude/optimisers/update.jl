# One step for every trainable array of a model.
#
# An array that the model holds in several places takes one step, with the sum of their gradients.
# Graph building knows which those are, so the walks that find them cost nothing in a module.

public update, update!

is_absent(dx) = dx isa Union{Nothing,AbstractZero}

# Optimisers does not write through a view: the model that it returns has a new array there.
is_view(x) = x isa Union{Turned,ReshapedArray,PermutedDimsArray} ? is_view(parent(x)) : x isa SubArray

update(state, model, gradient) = update!(deepcopy(state), deepcopy(model), gradient)

function update!(state, model, gradient)
    walks = (leaves=new_walk(), slopes=new_walk(), stepped=new_walk())
    walk_parameters((parts...) -> gather!(walks, parts...), state, model, gradient)
    changed = walk_parameters((parts...) -> take_step!(walks, parts...), state, model, gradient)
    walk_parameters((leaf, x, _) -> share_state!(walks, leaf, x), state, model, nothing)
    return state, replaced(changed, model)
end

replaced(new, old) = new === nothing ? old : new

# Gives what takes the place of `x`, or `nothing` if that is `x` itself. So does `visit(leaf, x, dx)`.
function walk_parameters(visit, state, x, given)
    dx = unthunk(given)
    state === () && return nothing
    state isa Chosen && return state.is_trained ? walk_parameters(visit, state.state, x, dx) : nothing
    state isa Leaf && return visit(state, x, dx)
    is_turned_array(x) && dx isa AbstractArray && return visit(state.parent, parent(x), turn(x)(dx))
    if holds_layers(x)
        foreach(eachindex(x)) do k
            isnothing(walk_parameters(visit, state[k], x[k], is_absent(dx) ? dx : dx[k])) ||
                argument_error("a weight in an array of layers is a view, so it cannot be trained; `copy` it")
        end
        return nothing
    end
    inner(key) = walk_parameters(visit, state[key], getfield(x, key), part_of_gradient(dx, key))
    fields = map(inner, child_keys(x))
    all_of(isnothing, fields) && return nothing
    return Core.rebuild(x, map(replaced, fields, Core.fields(x)))
end

part_of_gradient(dx, key) = is_absent(dx) ? dx :
    dx isa Tangent && key isa Symbol ? getproperty(dx, key) : dx[key]

first_leaf(walks, leaf, x) = Core.once(Returns(leaf), walks.leaves, x)
summed_slope(walks, x, dx) =
    Core.once(_ -> collect(promote_type(eltype(x), eltype(dx)), dx), walks.slopes, x)

# Between calls from Rust, the leaves of tied arrays are copies that can be changed apart.
function gather!(walks, leaf, x, dx)
    x isa Array || return nothing
    is_new, first = Core.is_new(walks.leaves, x), first_leaf(walks, leaf, x)
    is_new || first.frozen == leaf.frozen && first.rule === leaf.rule ||
        argument_error("tied weights differ in their rule, or in being frozen; ",
            "adjust, freeze or thaw them in every place")
    is_absent(dx) && return nothing
    has_none, total = Core.is_new(walks.slopes, x), summed_slope(walks, x, dx)
    has_none || (total .+= dx)
    return nothing
end

function take_step!(walks, leaf, x, dx)
    (is_absent(dx) || leaf.frozen) && return nothing
    x isa Array || return step_leaf!(leaf, x, dx)
    Core.once(walks.stepped, x) do _
        step_leaf!(first_leaf(walks, leaf, x), x, summed_slope(walks, x, dx))
    end
end

function step_leaf!(leaf, x, dx)
    state, change = apply!(leaf.rule, leaf.state, x, dx)
    keeps_state(leaf.rule) || (leaf.state = state)
    is_absent(change) && return nothing
    is_view(x) && return eltype(x).(x .- change)
    x .-= change
    return nothing
end

function share_state!(walks, leaf, x)
    x isa Array && !keeps_state(leaf.rule) && (leaf.state = first_leaf(walks, leaf, x).state)
    return nothing
end
