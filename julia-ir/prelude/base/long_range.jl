# Ranges of numbers of more than 64 bits. The length that they keep stops at the largest `Int`,
# so what may be asked of a longer one is worked out from its ends.

const LongRange = Union{UnitRange{<:LongInteger},StepRange{<:LongInteger}}

distance_between(low, high) = low isa BigInt ? high - low : unsigned(high - low)
kept_length(steps) = min(steps, typemax(Int) - 1) % Int + 1

function unit_range(start::T, stop::T) where {T<:LongInteger}
    stop < start && return UnitRange{T}(start, start - one(T), 0)
    return UnitRange{T}(start, stop, kept_length(distance_between(start, stop)))
end

# A step is as wide as the elements, so that its multiples do not wrap round.
long_step(start, step) =
    start isa BigInt ? big(step) : step isa Unsigned ? UInt128(step) : Int128(step)

function long_window(start, by, stop)
    iszero(by) && zero_step_error()
    step = long_step(start, by)
    (step < 0 ? start < stop : stop < start) &&
        return StepRange(start, step, (start - sign(step)) % typeof(start), 0)
    steps = distance_between(minmax(start, stop)...) ÷ unsigned_abs(step)
    return StepRange(start, step, (start + steps * step) % typeof(start), kept_length(steps))
end

from_length(start::LongInteger, step::BitInteger, length) =
    from_length(start, long_step(start, step), length)

step_count(r) = distance_between(minmax(first(r), last(r))...) ÷ unsigned_abs(step(r))
exact_length(r) = isempty(r) ? zero(eltype(r)) : (step_count(r) + 1) % eltype(r)
result_for_user(f, result, r::LongRange) = f === size ? (exact_length(r),) : exact_length(r)

check_countable(::LongRange) = nothing
between(start::T, step, stop::T, r) where {T<:LongInteger} =
    step === nothing ? (start:stop) : (start:step:stop)
reverse(r::LongRange) = last(r):opposite(step(r)):first(r)
broadcasted(::typeof(big), r::OrdinalRange) =
    between(big(first(r)), r isa AbstractUnitRange ? nothing : step(r), big(last(r)), r)

function is_in_long_range(x, r)
    low, high = minmax(first(r), last(r))
    return !isempty(r) && low <= x <= high &&
           iszero(distance_between(low, oftype(low, x)) % unsigned_abs(step(r)))
end

function long_range_sum(r)
    count = exact_length(r)
    steps = iseven(count) ? (count >> 1) * (count - 1) : count * (count >> 1)
    return (count * first(r) + steps * step(r)) % eltype(r)
end

sum(r::LongRange; dims=:, init=false) =
    dims isa Colon ? init + long_range_sum(r) : sum(collect(r); dims, init=init + zero(eltype(r)))

# Our ranges of floats count in `Float64`s, which would lose digits.
mapped_range(f, r::OrdinalRange{BigInt}, factor, shift, divisor, is_doubled=true) = map(f, r)

unit_range(start::BigFloat, stop::BigFloat) = big_float_range(start, 1, stop)

function big_float_range(start, step, stop)
    iszero(step) && zero_step_error()
    return counted_range(start, step, max(floor(Int, (stop - start) / step) + 1, 0))
end

function at(r::LinRange{BigFloat}, k)
    part = big(k - 1) / max(r.len - 1, 1)
    return fma(part, r.stop, fma(-part, r.start, r.start))
end

# Each try has as many bits as the count of steps, so most succeed.
function uniform_sample(r::LongRange, bits)
    steps = step_count(r)
    count = bit_length(steps)
    while true
        k = steps isa BigInt ? random_big_integer(count, bits) :
            uniform_sample(UInt128, bits) >> (128 - count)
        k <= steps && return (first(r) + k * step(r)) % eltype(r)
        bits = scramble(bits + one(bits))
    end
end
