# Reading from streams. Each kind has `next_byte`, which is -1 at the end and takes nothing, and
# `take_bytes` and `take_until`, which give strings.

next_byte(io::IOBuffer) = io.position < length(io.data) ? Int(at(io.data, io.position + 1)) : -1

function take_bytes(io::IOBuffer, count)
    start = io.position
    io.position += min(count, bytesavailable(io))
    return slice_of(io.data, start + 1, io.position)
end

function take_until(io::IOBuffer, byte)
    stop = io.position + 1
    while stop < length(io.data) && at(io.data, stop) != byte
        stop += 1
    end
    return take_bytes(io, stop - io.position)
end

struct EOFError <: Exception end
error_message(::EOFError) = "there is nothing more to read"

eof(io::IO) = next_byte(io) < 0
peek(io::IO) = eof(io) ? throw(EOFError()) : UInt8(next_byte(io))
read(io::IO, ::Type{String}) = take_bytes(io, typemax(Int))
read(io::IO, count::Integer=typemax(Int)) = codeunits(take_bytes(io, max(Int(count), 0)))
read(io::IO, ::Type{T}) where {T<:Primitive} = read!(io, zeros(T, 1))[1]
read(io::IO, ::Type{Char}) = exact_bytes(io, max(leading_ones(peek(io)), 1))[1]

exact_bytes(io, count) =
    (text = take_bytes(io, count); ncodeunits(text) == count ? text : throw(EOFError()))

function read!(io::IO, A::AbstractArray{T}) where {T<:Primitive}
    bytes = Core.bytes(exact_bytes(io, length(A) * sizeof(T)))
    for (k, index) in enumerate(eachindex(A))
        bits = UInt64(0)
        for byte in 0:sizeof(T)-1
            bits = bits << 8 | at(bytes, k * sizeof(T) - byte)
        end
        A[index] = T <: Integer ? bits % T : reinterpret(T, bits % bits_type(T))
    end
    return A
end

readline(io::IO=stdin; keep::Bool=false) =
    (line = take_until(io, 0x0a); keep ? line : String(chomp(line)))

function readuntil(io::IO, ending::Textual; keep::Bool=false)
    text = made("")
    while !endswith(text, ending) && !eof(io)
        text = made(text * take_until(io, last(utf8(ending))))
    end
    return keep ? text : String(chopsuffix(text, ending))
end

struct EachLine{I}
    io::I
    keep::Bool
end

eachline(io::IO=stdin; keep::Bool=false) = EachLine(io, keep)
iterate(lines::EachLine, state=nothing) =
    eof(lines.io) ? nothing : (readline(lines.io; keep=lines.keep), nothing)
eltype(::Type{<:EachLine}) = String
IteratorSize(::Type{<:EachLine}) = SizeUnknown()
isdone(lines::EachLine, state...) = eof(lines.io)
collect(lines::EachLine) = append!(String[], lines)
readlines(source=stdin; keep::Bool=false) = collect(eachline(source; keep))
countlines(source) = fold((count, _) -> count + 1, 0, eachline(source))
readchomp(source) = chomp(read(source, String))
