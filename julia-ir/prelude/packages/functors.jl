# A model is a tree of structs and tuples, with arrays at its leaves.

export fmap, fmapstructure

holds_layers(x) = x isa AbstractArray && !(eltype(x) <: Union{Number,Char,AbstractString})
is_leaf(x) = x isa Union{AbstractArray,AbstractSet,Number,AbstractRNG,AbstractString,Char} || nfields(x) == 0
is_leaf(::AbstractDict{K,V}) where {K,V} = V <: Union{Number,Char,AbstractString,Symbol} ||
    unsupported("a model that keeps its weights in a dictionary", "use a named tuple")
children(x) = x isa AnyTuple ? x : NamedTuple{fieldnames(typeof(x))}(Core.fields(x))
child_keys(x) = x isa Tuple ? ntuple(identity, length(x)) : fieldnames(typeof(x))
is_child(x, key) = x isa Tuple || child_names(x) === nothing || key in child_names(x)

fmap(f, x, others...; exclude=Returns(false)) = map_leaves(f, exclude, new_walk(), x, others...)

function map_leaves(f, is_last, walk, x, others...)
    # An array that the model holds twice stays one array.
    visit() = x isa Array ? Core.once(A -> f(A, others...), walk, x) : f(x, others...)
    is_last(x) && return visit()
    x isa Turned && return turn(x)(map_leaves(f, is_last, walk, parent(x), map(turn(x), others)...))
    holds_layers(x) && return map((items...) -> map_leaves(f, is_last, walk, items...), x, others...)
    x isa AbstractDict && return Dict(key => map_leaves(f, is_last, walk, item, map(other -> other[key], others)...)
                                      for (key, item) in x)
    is_leaf(x) && return visit()
    mapped(key, field) = is_child(x, key) ?
        map_leaves(f, is_last, walk, field, map(other -> getfield(other, key), others)...) : field
    return with_fields(x, map(mapped, child_keys(x), Core.fields(x)))
end

# The constructor converts the fields, and finds the type's parameters anew.
function with_fields(x, fields)
    x isa Tuple && return fields
    x isa NamedTuple && return NamedTuple{keys(x)}(fields)
    x isa Function && return Core.rebuild(x, fields)
    construct = Core.without_parameters(typeof(x))
    return applicable(construct, fields...) ? construct(fields...) : Core.rebuild(x, fields)
end

function fmapstructure(f, x; exclude=Returns(false))
    exclude(x) && return f(x)
    inner(child) = fmapstructure(f, child; exclude)
    x isa Turned && return (; parent=inner(parent(x)))
    holds_layers(x) && return map(inner, x)
    is_leaf(x) && return f(x)
    return map(inner, child_names(x) === nothing ? children(x) : children(x)[child_names(x)])
end
