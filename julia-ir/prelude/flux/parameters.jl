# Walks over all of a model: mapping its leaves, and switching its layers between modes.

holds_layers(x) = x isa AbstractArray && !(eltype(x) <: Number)

# Comparing every two arrays of a large model would take the build too long.
const REMEMBERED_ARRAYS = 16

function fmap(f, x)
    Core.any_shared(held_arrays(x)[REMEMBERED_ARRAYS+1:end]) && argument_error(
        "`fmap` keeps tied weights only if they are among the first ", REMEMBERED_ARRAYS, " arrays")
    return map_leaves(f, x, ())[1]
end

held_arrays(x) = x isa Turned ? held_arrays(parent(x)) :
    x isa Array{<:Number} ? (x,) : is_leaf(x) ? () :
    fold_tuple((found, field) -> (found..., held_arrays(field)...), (), Core.fields(x))

# The mapped `x`, and `seen` with each of its arrays and what became of that.
function map_leaves(f, x, seen)
    if x isa Turned
        inner, all_seen = map_leaves(f, parent(x), seen)
        return turn(x)(inner), all_seen
    end
    holds_layers(x) && return map(item -> fmap(f, item), x), seen
    if x isa Array
        mapped = map_once(f, x, seen)
        return mapped, length(seen) < REMEMBERED_ARRAYS ? (seen..., x => mapped) : seen
    end
    is_leaf(x) && return f(x), seen
    fields, all_seen = fold_tuple(((), seen), Core.fields(x)) do (done, so_far), field
        mapped_field, further = map_leaves(f, field, so_far)
        return (done..., mapped_field), further
    end
    return with_fields(x, fields), all_seen
end

# An array that the model holds twice stays one array.
function map_once(f, x, seen)
    may_be_x((array, _)) = typeof(array) === typeof(x) &&
        !(Core.is_constant(size(array) == size(x)) && size(array) != size(x))
    for (array, mapped) in filter(may_be_x, seen)
        array === x && return mapped
    end
    return f(x)
end

# The constructor converts the fields, and finds the type's parameters anew.
function with_fields(x, fields)
    x isa Tuple && return fields
    x isa NamedTuple && return NamedTuple{keys(x)}(fields)
    x isa Function && return Core.rebuild(x, fields)
    construct = Core.without_parameters(typeof(x))
    return applicable(construct, fields...) ? construct(fields...) : Core.rebuild(x, fields)
end

with_fields(layer::Sequential{returns_state}, (cell,)) where {returns_state} =
    Core.without_parameters(typeof(layer))(cell; return_state=returns_state)

cpu(model) = model
gpu(model) = model

testmode!(model) = testmode!(model, true)
trainmode!(model, mode=true) = testmode!(model, mode isa Bool ? !mode : mode)

# `nothing` leaves it to `gradient`.
checked_mode(mode) = mode isa Union{Bool,Nothing} ? mode :
    mode === :auto ? nothing : argument_error("a mode is `true`, `false`, `nothing` or `:auto`")

function testmode!(model, mode)
    is_testing = checked_mode(mode)
    parts = holds_layers(model) ? model : is_leaf(model) ? () : trainable(model)
    foreach(part -> testmode!(part, is_testing), parts)
    return model
end

function testmode!(layer::Union{Dropout,BatchNorm,InstanceNorm}, mode)
    is_testing = checked_mode(mode)
    layer.active = is_testing === nothing ? nothing : !is_testing
    return layer
end
