# All the trainable arrays of a model, as a list or as one vector.

export destructure, trainables

# It is like a tuple, so that a module can hold it. A tied array is there once for each place.
struct Trainables{T<:Tuple}
    arrays::T
end

function trainables(model)
    has_layer_array(model) && return distinct_parameters!(AbstractArray[], new_walk(), model)
    return Trainables(parameters(model))
end

has_layer_array(x) = holds_layers(x) || !is_leaf(x) && !all_of(!has_layer_array, Tuple(trainable(x)))

function distinct_parameters!(found, walk, x)
    if is_turned_array(x) || is_parameter(x)
        Core.once(A -> (push!(found, A); nothing), walk, only(parameters(x)))
    elseif holds_layers(x) || !is_leaf(x)
        foreach(part -> distinct_parameters!(found, walk, part), holds_layers(x) ? x : trained_fields(x))
    end
    return found
end

function untied(list::Trainables)
    Core.any_shared(list.arrays) && argument_error(
        "of the `trainables` of a model with tied weights, only `sum` and `foreach` are supported")
    return list.arrays
end

Base.is_indexed(::Trainables) = true
Base.is_unrolled(::Trainables) = true
Base.length(list::Trainables) = length(untied(list))
Base.lastindex(list::Trainables) = length(list)
Base.nth(list::Trainables, k) = list.arrays[k]
Base.getindex(list::Trainables, k::Integer) = untied(list)[k]
Base.iterate(list::Trainables, k=1) = iterate_by_index(list, k)

function Base.foreach(f, list::Trainables)
    walk = new_walk()
    foreach(x -> Core.once(A -> (f(A); nothing), walk, x), list.arrays)
end

function Base.sum(f, list::Trainables; keywords...)
    walk = new_walk()
    return sum(map(x -> (term = f(x); is_first_visit(walk, x) ? term : zero(term)), list.arrays); keywords...)
end

function is_first_visit(walk, x)
    x isa Array || return true
    is_new = Core.is_new(walk, x)
    Core.once(Returns(nothing), walk, x)
    return is_new
end

struct Restructure{M}
    model::M
    length::Int
end

function destructure(model)
    has_layer_array(model) && unsupported(
        "`destructure` of a model with an array of layers", "keep its layers in a tuple")
    walk = new_walk()
    own_part(x) = tabulate(k -> nth(x, k), (is_first_visit(walk, x) * length(x),))
    parts = map(own_part, parameters(model))
    flat = isempty(parts) ? Bool[] : vcat(parts...)
    return flat, Restructure(model, length(flat))
end

Base.length(rebuild::Restructure) = rebuild.length
(rebuild::Restructure)(x, flat::AbstractVector) = rebuild(flat)(x)

function (rebuild::Restructure)(flat::AbstractVector)
    length(flat) == rebuild.length ||
        dimension_mismatch("the model has ", rebuild.length, " parameters, not ", length(flat))
    return refilled(rebuild.model, flat, 0, new_walk())[1]
end

# Also gives how many numbers have been taken by then.
function refilled(x, flat, taken, walk)
    if is_turned_array(x)
        inner, after = refilled(parent(x), flat, taken, walk)
        return turn(x)(inner), after
    elseif is_parameter(x)
        is_new = !(x isa Array) || Core.is_new(walk, x)
        part(A) = reshape(tabulate(k -> as_parameter(A, at(flat, taken + k)), (length(A),)), size(A))
        return Core.once(part, walk, x), taken + is_new * length(x)
    end
    is_leaf(x) && return x, taken
    trained = trainable(x)
    x isa Tuple || trained isa NamedTuple || unsupported(
        string("`destructure` of a ", typeof(x), ", whose `trainable` is a tuple"), "return a named tuple")
    fields, total = fold_tuple(((), taken), child_keys(x)) do (done, count), key
        field = getfield(x, key)
        next = x isa Tuple || key in keys(trained) ? refilled(field, flat, count, walk) : (field, count)
        ((done..., next[1]), next[2])
    end
    return with_fields(x, fields), total
end

# A dual number stays what it is.
as_parameter(A, number) = number isa Union{FloatNumber,Integer} ?
    convert(eltype(A), eltype(A) <: Real ? real(number) : number) : number
