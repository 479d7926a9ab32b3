# An array keeps the size that it was made with.

resizing(name) = unsupported(string("`", name, "`, which changes the size of an array"),
    "preallocate the array at its final or largest size, and assign to its elements")

push!(::AbstractVector, items...) = resizing("push!")
pushfirst!(::AbstractVector, items...) = resizing("pushfirst!")
append!(::AbstractVector, items...) = resizing("append!")
prepend!(::AbstractVector, items...) = resizing("prepend!")
insert!(::AbstractVector, index, item) = resizing("insert!")
pop!(::AbstractVector) = resizing("pop!")
popfirst!(::AbstractVector) = resizing("popfirst!")
popat!(::AbstractVector, index, default...) = resizing("popat!")
deleteat!(::AbstractVector, indices) = resizing("deleteat!")
keepat!(::AbstractVector, indices) = resizing("keepat!")
splice!(::AbstractVector, indices, replacement...) = resizing("splice!")
resize!(::AbstractVector, length) = resizing("resize!")
empty!(::AbstractVector) = resizing("empty!")
filter!(f, ::AbstractVector) = resizing("filter!")
unique!(::AbstractVector) = resizing("unique!")
unique!(f, ::AbstractVector) = resizing("unique!")

sizehint!(v::AbstractVector, length; keywords...) = v
empty(v::AbstractVector, T::Type=eltype(v)) = similar(v, T, (0,))
