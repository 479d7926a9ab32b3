# Values that pass between Rust and a program while it runs.

export infeed, eachbatch, outfeed

struct StreamError <: Exception
    msg::String
end

# A value with the types and sizes of a batch. Its contents are never read.
example(x::Union{Number,XRTArray}) = x
example(A::AbstractArray) = dense(A)
example(parts::Union{Tuple,NamedTuple}) = map(example, parts)
example(::Type{T}) where {T<:Number} = zero(T)
example(::Type{XRTArray{T,Sizes,N}}) where {T,Sizes,N} = XRTArray{T,Sizes,N}(zeros(T, Sizes))
example(x) = unsupported(
    string("a batch like ", x isa Type ? x : string("a ", typeof(x))),
    "give a type of number, an array of the batch's type and size, or a tuple of those")

one_or_tuple(x) = x
one_or_tuple(parts...) = parts

struct Batches{E}
    example::E
end

eachbatch(like...) = Batches(example(one_or_tuple(like...)))

function Base.iterate(batches::Batches, state=nothing)
    found, batch = Core.infeed(batches.example)
    return found ? (batch, nothing) : nothing
end

function infeed(like...)
    found, batch = Core.infeed(eachbatch(like...).example)
    found || throw(StreamError("the infeed has no more batches"))
    return batch
end

sent(x::Number) = x
sent(A::AbstractArray) = dense(A)
sent(parts::Union{Tuple,NamedTuple}) = map(sent, parts)
sent(x) = unsupported(
    string("sending a ", typeof(x)), "send numbers, arrays of numbers, and tuples of those")

outfeed(values...) = Core.outfeed(sent(values))
