# Streams, and writing to them. Each kind has a method of `emit`, which writes a string.

abstract type IO end
broadcastable(io::IO) = Scalar(io)

# One of the user's own.
emit(io::IO, text) = foreach(byte -> write(io, byte), Core.bytes(text))
flush(::IO) = nothing
displaysize(::IO=stdout) = (24, 80)

struct StandardStream{name} <: IO end
const stdout = StandardStream{:output}()
const stderr = StandardStream{:errors}()
emit(::StandardStream{:output}, text) = Core.print(text)
emit(::StandardStream{:errors}, text) = Core.print_error(text)
isopen(::StandardStream) = true

struct DevNull <: IO end
const devnull = DevNull()
emit(::DevNull, text) = nothing
close(::DevNull) = nothing

mutable struct IOBuffer <: IO
    const data::Vector{UInt8}
    # How many bytes come before the next that is read or written.
    position::Int
    IOBuffer(; sizehint=0) = new(UInt8[], 0)
    IOBuffer(bytes::AbstractVector{UInt8}) = new(collect(bytes), 0)
end

IOBuffer(text::AbstractString) = IOBuffer(utf8(text))

emit(io::IOBuffer, text) = generally(put_bytes!, io, Core.bytes(text))

function put_bytes!(io, bytes)
    start = io.position
    io.position += length(bytes)
    io.position > length(io.data) && set_length!(io.data, io.position)
    for k in 1:length(bytes)
        set_at!(io.data, at(bytes, k), start + k)
    end
end

take!(io::IOBuffer) = (bytes = copy(io.data); empty!(io.data); io.position = 0; bytes)
position(io::IOBuffer) = io.position
seek(io::IOBuffer, position::Integer) = (io.position = clamp(position, 0, length(io.data)); io)
seekend(io::IOBuffer) = seek(io, length(io.data))
seekstart(io::IO) = seek(io, 0)
skip(io::IO, count::Integer) = seek(io, position(io) + count)
bytesavailable(io::IOBuffer) = length(io.data) - io.position
close(io::IOBuffer) = (take!(io); nothing)

struct IOContext{I<:IO,P} <: IO
    io::I
    properties::P
    function IOContext(io::IO, settings::Union{Pair,IO}...)
        merged = merged_properties(settings, properties(io))
        return new{typeof(bare_stream(io)),typeof(merged)}(bare_stream(io), merged)
    end
end

bare_stream(io) = io isa IOContext ? io.io : io
emit(io::IOContext, text) = emit(io.io, text)
flush(io::IOContext) = flush(io.io)
take!(io::IOContext) = take!(io.io)

# What a context says, as a named tuple.
properties(io::IO) = (;)
properties(io::IOContext) = io.properties
properties(::Nothing) = (;)
properties(setting::Pair) = as_keywords(setting)
properties(settings::Tuple) = merged_properties(settings, (;))
merged_properties(settings, start) =
    fold_tuple((all, it) -> merge(all, properties(it)), start, settings)
get(io::IO, key::Symbol, default) = get(properties(io), key, default)
haskey(io::IO, key::Symbol) = haskey(properties(io), key)
getindex(io::IO, key::Symbol) = haskey(io, key) ? properties(io)[key] : throw(KeyError(key))

sprint(f, arguments...; context=nothing, sizehint=0) =
    text_written(f, properties(context), arguments...)

function text_written(f, context, arguments...)
    buffer = IOBuffer()
    f(isempty(context) ? buffer : IOContext(buffer, pairs(context)...), arguments...)
    return Core.from_bytes(buffer.data)
end

write(io::IO, x::Union{Textual,Symbol}) = (text = string(x); emit(io, text); ncodeunits(text))
write(io::IO, x::Primitive) = write(io, [x])
write(io::IO, z::Complex) = write(io, real(z), imag(z))
write(io::IO, a, b, rest...) = fold_tuple((count, x) -> count + write(io, x), 0, (a, b, rest...))

function write(io::IO, A::AbstractArray{T}) where {T}
    is_primitive(T) || return fold((count, x) -> count + write(io, x), 0, A)
    bits(x) = x isa Integer ? x % UInt64 : UInt64(reinterpret(bits_type(T), x))
    byte(k) = (bits(nth(A, (k - 1) ÷ sizeof(T) + 1)) >> (8 * ((k - 1) % sizeof(T)))) % UInt8
    return write(io, Core.from_bytes(tabulate(byte, (length(A) * sizeof(T),))))
end
