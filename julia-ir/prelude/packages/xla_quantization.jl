# Matrices of 8 or 4 bits for each weight, with a scale for each block of a column.
#
# Their products are ordinary Julia. On a CPU, a routine scales the numbers as it reads them.

using Functors

export quantize, QuantizedMatrix

# Both arrays are (weights or 1, blocks, columns). With 4 bits, the low half of a byte belongs to
# the first half of the columns, and the high half to the second.
struct QuantizedMatrix{bits,S} <: AbstractArray{Float32,2}
    numbers::Array{Int8,3}
    scales::S
    columns::Int
end

Base.size(Q::QuantizedMatrix) = (size(Q.numbers, 1) * size(Q.numbers, 2), Q.columns)
Base.is_read_only(::QuantizedMatrix) = true

low_half(byte) = (byte << 4) >> 4
high_half(byte) = byte >> 4

function Base.at(Q::QuantizedMatrix{bits}, i, j) where {bits}
    block, width = size(Q.numbers, 1), size(Q.numbers, 3)
    within, number = Core.remainder(i - 1, block) + 1, (i - 1) ÷ block + 1
    bits == 8 && return at(Q.numbers, within, number, j) * at(Q.scales, 1, number, j)
    place = j > width ? j - width : j
    byte = at(Q.numbers, within, number, place)
    return j > width ? high_half(byte) * at(Q.scales[2], 1, number, place) :
           low_half(byte) * at(Q.scales[1], 1, number, place)
end

scaled(numbers, scales) = reshape(numbers .* scales, size(numbers, 1) * size(numbers, 2), size(numbers, 3))

Base.unchecked_product(W::Turned{Float32,<:QuantizedMatrix{8}}, B::StridedVecOrMat{<:Number}) =
    unchecked_product(scaled(W.parent.numbers, W.parent.scales)', B)

function Base.unchecked_product(W::Turned{Float32,<:QuantizedMatrix{4}}, B::StridedVecOrMat{<:Number})
    (; numbers, scales, columns) = W.parent
    half(f, k) = unchecked_product(scaled(f.(numbers), scales[k])', B)
    return vcat(half(low_half, 1), half(high_half, 2))[1:columns, :]
end

function QuantizedMatrix(A::AbstractMatrix{<:Real}; bits::Integer=8, block::Integer=32)
    Core.is_constant(bits) && bits in (4, 8) || Core.refuse(
        "ArgumentError: `bits` has to be the constant 8 or 4", "write `bits=8` or `bits=4`")
    rows, columns = size(A)
    block > 0 && rows % block == 0 ||
        argument_error("blocks of ", block, " weights do not fill a column of ", rows)
    width = bits == 8 ? columns : cld(columns, 2)
    blocks(skipped) = tabulate((block, rows ÷ block, width)) do i, number, j
        j + skipped > columns ? 0f0 : Float32(at(A, i + (number - 1) * block, j + skipped))
    end
    numbers, scales = rounded_blocks(blocks(0), bits)
    bits == 8 && return QuantizedMatrix{8,typeof(scales)}(numbers, scales, columns)
    others, more = rounded_blocks(blocks(width), bits)
    return QuantizedMatrix{4,NTuple{2,typeof(scales)}}(numbers .& Int8(15) .| others .<< 4, (scales, more), columns)
end

# The weight that is farthest from zero gets the lowest number, which has no positive counterpart.
function rounded_blocks(blocks, bits)
    lowest = -Float32(1 << (bits - 1))
    high, low = maximum(blocks; dims=1), minimum(blocks; dims=1)
    all(isfinite.(high) .& isfinite.(low)) || argument_error("only finite weights can be quantised")
    scales = ifelse.(high .> .-low, high, low) ./ lowest
    number(x, scale) = iszero(scale) ? Int8(0) : unsafe_trunc(Int8, clamp(round(x / scale), lowest, -lowest - 1))
    return number.(blocks, scales), scales
end

# Flux gives it methods.
function quantized_layer end

# A matrix that fills no whole blocks stays as it is.
function quantize(model; bits::Integer=8, block::Integer=32)
    function narrow(A)
        Core.is_constant(size(A, 1) % block) && size(A, 1) % block != 0 && return A
        return QuantizedMatrix(A; bits, block)
    end
    is_layer(x) = applicable(quantized_layer, narrow, x)
    return fmap(x -> is_layer(x) ? quantized_layer(narrow, x) : x, model; exclude=is_layer)
end
