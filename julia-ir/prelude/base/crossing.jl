# Strings, characters and lists on their way to and from Rust.
#
# A list is a vector of anything but numbers. It crosses as one vector of words, in the format that
# `runtime/src/call/words.rs` describes. Both sides follow its declared type.

text_argument(bytes) = Core.from_bytes(bytes)
character_argument(code) = Char(code)

is_unicode(c::Char) = c.code < 0xd800 || 0xe000 <= c.code <= 0x10ffff

function is_utf8(bytes)
    k = 1
    while k <= length(bytes)
        count = leading_ones(at(bytes, k))
        if count > 0
            2 <= count <= min(4, length(bytes) - k + 1) || return false
            for next in k+1:k+count-1
                is_start(at(bytes, next)) && return false
            end
            c = decoded(bytes, k)[1]
            is_unicode(c) && ncodeunits(c) == count || return false
        end
        k += max(count, 1)
    end
    return true
end

# These check before the call ends, so that an error leaves its arguments as they were.
function text_result(x)
    text = string(x)
    Core.is_constant(text) || is_utf8(Core.bytes(text)) ||
        argument_error("a string that is not valid UTF-8 cannot return to Rust")
    return text
end

character_result(c) =
    is_unicode(c) ? c : argument_error("Rust has no `char` with the code ", Int(c.code))

is_text_type(T) = T === String || T === AbstractString || T === Symbol
is_word_type(T) = T <: Union{Bool,BitInteger,HardwareFloat}
bits_type(T) = sizeof(T) == 8 ? UInt64 : sizeof(T) == 4 ? UInt32 : UInt16

function payload_type(T)
    a, b = Core.union_members(T)
    return a === Nothing ? b : a
end

list_argument(T, words) = unpack(T, words, [0])

function take_word!(words, position)
    k = at(position, 1) + 1
    Core.write!(position, k, 1)
    return at(words, k)
end

function unpack(::Type{T}, words, position) where {T}
    if length(Core.union_members(T)) > 1
        return take_word!(words, position) == 0 ? nothing : unpack(payload_type(T), words, position)
    elseif is_word_type(T)
        word = take_word!(words, position)
        T === Bool && return word != 0
        return T <: Integer ? word % T : Core.bitcast(T, word % bits_type(T))
    elseif is_text_type(T)
        return unpack_text(words, position)
    elseif T <: AbstractArray
        return unpack_array(T, words, position)
    end
    types = fieldtypes(T)
    return Core.assemble(T, Core.ntuple(k -> unpack(types[k], words, position), length(types)))
end

function unpack_text(words, position)
    count = take_word!(words, position) % Int
    start = at(position, 1)
    Core.write!(position, start + (count + 7) >> 3, 1)
    byte(k) = (at(words, start + (k + 7) >> 3) >> (8 * ((k - 1) & 7))) % UInt8
    return Core.from_bytes(tabulate(byte, (count,)))
end

function unpack_array(::Type{A}, words, position) where {T,N,A<:AbstractArray{T,N}}
    sizes = Core.ntuple(_ -> take_word!(words, position) % Int, N)
    item(indices...) = unpack(T, words, position)
    # Declaring an element type can box the elements of all the block's arrays of that type.
    array = isconcretetype(T) ? tabulate(item, sizes) : Core.tabulate(item, sizes, T)
    return Array{T,N} <: A ? array : sized_argument(A, array, size(A), "vector[k]")
end

function list_result(list)
    words = Core.words()
    pack!(words, typeof(list), list)
    return words
end

put_word!(words, word) = Core.add_word!(words, word % UInt64, length(words) + 1)

function pack!(words, ::Type{T}, x) where {T}
    if length(Core.union_members(T)) > 1
        put_word!(words, x === nothing ? 0 : 1)
        x === nothing || pack!(words, payload_type(T), x)
    elseif is_word_type(T)
        put_word!(words, T === Bool ? Int(x) : T <: Integer ? x : Core.bitcast(bits_type(T), x))
    elseif is_text_type(T)
        pack_text!(words, Core.bytes(text_result(x)))
    elseif T === Char
        put_word!(words, character_result(x).code)
    elseif T <: AbstractArray
        Core.ntuple(d -> put_word!(words, size(x)[d]), ndims(T))
        for k in 1:length(x)
            pack!(words, eltype(T), nth(x, k))
        end
    else
        Core.ntuple(k -> pack!(words, fieldtypes(T)[k], getfield(x, k)), fieldcount(T))
    end
    return nothing
end

function pack_text!(words, bytes)
    put_word!(words, length(bytes))
    for start in 1:8:length(bytes)
        word = UInt64(0)
        for k in start:min(start + 7, length(bytes))
            word |= UInt64(at(bytes, k)) << (8 * (k - start))
        end
        put_word!(words, word)
    end
end

# What a list holds in place of a view, a range or another value of the library's own types.
item_result(x) = entry_result(x)
item_result(t::AnyTuple) = map(item_result, t)
item_result(p::Pair) = (item_result(p.first), item_result(p.second))
item_result(A::AbstractArray) =
    eltype(A) <: Number || eltype(A) === Any ? dense(A) : item_results(dense(A))
item_results(A) = Core.tabulate((i...) -> item_result(at(A, i...)), size(A), nothing)
