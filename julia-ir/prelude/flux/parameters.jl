# Walks over all of a model: mapping its leaves, and switching its layers between modes.

holds_layers(x) = x isa AbstractArray && !(eltype(x) <: Number)

fmap(f, x) = map_leaves(f, x, new_walk())

function map_leaves(f, x, walk)
    x isa Turned && return turn(x)(map_leaves(f, parent(x), walk))
    holds_layers(x) && return map(item -> fmap(f, item), x)
    # An array that the model holds twice stays one array.
    x isa Array && return Core.once(f, walk, x)
    is_leaf(x) && return f(x)
    mapped(field) = map_leaves(f, field, walk)
    child_names(x) === nothing && return with_fields(x, map(mapped, Core.fields(x)))
    if_listed(name, field) = name in child_names(x) ? mapped(field) : field
    return with_fields(x, map(if_listed, fieldnames(typeof(x)), Core.fields(x)))
end

# The constructor converts the fields, and finds the type's parameters anew.
function with_fields(x, fields)
    x isa Tuple && return fields
    x isa NamedTuple && return NamedTuple{keys(x)}(fields)
    x isa Function && return Core.rebuild(x, fields)
    construct = Core.without_parameters(typeof(x))
    return applicable(construct, fields...) ? construct(fields...) : Core.rebuild(x, fields)
end

# In an array of layers, the `false` of a missing bias is no constant for the constructor to test.
function with_fields(layer::Union{Dense,Scale}, (weight, bias, σ))
    is_checked = weight isa AbstractArray && (bias isa AbstractArray || Core.is_constant(bias))
    construct = Core.without_parameters(typeof(layer))
    return is_checked && applicable(construct, weight, bias, σ) ? construct(weight, bias, σ) :
        Core.rebuild(layer, (weight, bias, σ))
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
