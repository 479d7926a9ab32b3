# A region takes no arrays of arrays, and a gradient nothing that is held by reference. So in those
# cases a gradient gets a vector of layers as a tuple, which holds the same arrays and fields.

struct LayerList{T,Items<:Tuple} <: AbstractVector{T}
    items::Items
end

Base.size(list::LayerList) = (length(list.items),)
Base.getindex(list::LayerList, k::Int) = list.items[k]
Base.iterate(list::LayerList, k=1) = iterate(list.items, k)

items_of(layers::Vector) = ntuple(k -> layers[k], length(layers))

function as_list(layers::Vector)
    items = Core.map_layer_lists(as_list, items_of(layers))
    return LayerList{eltype(layers),typeof(items)}(items)
end

# `differentiate(f, arguments...)`, whose gradients `restore` gets with the arguments.
function with_layer_lists(differentiate, restore, f, arguments)
    Core.has_layer_lists(arguments) || return differentiate(f, arguments...)
    return restore(arguments, differentiate(f, Core.map_layer_lists(as_list, arguments)...))
end

projected(list::LayerList, dx::NamedTuple) = projected(list.items, dx.items)

# The gradient of a vector is a vector.
unlisted(x, dx) = dx
unlisted(x::Tuple, dx::Tuple) = map(unlisted, x, dx)
unlisted(layers::Vector, dx::Tuple) = [unlisted(items_of(layers), dx)...]
unlisted(x, dx::NamedTuple) = Core.named_tuple(keys(dx), map(unlisted, Core.fields(x), values(dx)))
