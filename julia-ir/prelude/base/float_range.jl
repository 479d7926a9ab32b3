# Ranges of floats, and `range`.

# Element `k` is `(base + (k - offset) * stride) / scale`, but the ends are kept as given. When the
# numbers asked for are simple fractions, such as 0.1, the first three are whole numbers, so every
# element is the float nearest to the fraction that was meant.
struct StepRangeLen{T} <: AbstractRange{T}
    base::Float64
    stride::Float64
    scale::Float64
    offset::Int
    length::Int
    start::T
    stop::T
    # Julia keeps most ranges of `Float64`s in twice that precision, which turns Inf into NaN.
    is_doubled::Bool
end

const FloatRange = Union{StepRangeLen,LinRange}

function spaced_range(T, base, stride, scale, offset, length, is_doubled=T === Float64)
    r = StepRangeLen{T}(base, stride, scale, offset, length, zero(T), zero(T), is_doubled)
    return with_ends(r, computed_at(r, 1), computed_at(r, length))
end

with_ends(r::StepRangeLen{T}, start, stop) where {T} =
    StepRangeLen{T}(r.base, r.stride, r.scale, r.offset, r.length, start, stop, r.is_doubled)

size(r::StepRangeLen) = (r.length,)
first(r::StepRangeLen) = r.start
last(r::StepRangeLen) = r.stop
step(r::StepRangeLen{T}) where {T} = T(r.stride / r.scale)
at(r::StepRangeLen, k) = ifelse(k == 1, r.start, ifelse(k == r.length, r.stop, computed_at(r, k)))

function computed_at(r::StepRangeLen{T}, k) where {T}
    x = (r.base + Float64(k - r.offset) * r.stride) / r.scale
    return T(r.is_doubled ? in_double(x) : x)
end

in_double(x::Float64) = ifelse(isfinite(x), x + 0.0, NaN)
in_double(x) = x

# Julia counts from the element nearest to zero, which shows once a narrow range is scaled.
function fraction_range(T, base, stride, scale, length)
    T === Float64 && return spaced_range(T, base, stride, scale, 1, length)
    before = steps_to_zero(base, stride, length)
    return spaced_range(T, base + before * stride, stride, scale, before + 1, length)
end

steps_to_zero(start, stride, length) =
    abs(stride) > 0 ? max(min(unsafe_trunc(Int, round(-start / stride)), length - 1), 0) : 0

# `(num, den, is_simple)`: the fraction of small whole numbers that `x` stands for, if there is one.
function simple_fraction(::Type{T}, x) where {T}
    limit = T === Float64 ? 16777216.0 : 2048.0
    x isa Integer && return Float64(x), 1.0, abs(Float64(x)) <= limit
    y = Float64(T(x))
    matches(num, den, miss) = Float64(T(num / den)) == abs(Core.detach(y))
    num, den, miss = convergents(matches, y, limit)[2]
    is_simple = matches(num, den, miss) & (max(num, den) <= limit)
    is_simple || return y, 1.0, false
    return flipsign(num, y) + with_slope_of(y, 0.0) * den, den, true
end

# The two numerators, and their denominator.
function over_one_denominator((a, p), (b, q))
    den = iszero(rem(max(p, q), min(p, q))) ? max(p, q) : p * q
    return a * (den / p), b * (den / q), den
end

function checked_range_length(length::Integer)
    length >= 0 || argument_error("a range cannot have the negative length ", length)
    return Int(length)
end

# From a start, a step and a stop.

unit_range(start::T, stop::T) where {T<:HardwareFloat} = step_range(start, 1, stop)
unit_range(start::Real, stop::Real) = unsupported_range(typeof(start))
unsupported_range(T) =
    unsupported(string("a range with a step, of ", T), "scale a range of integers instead")

function step_range(start::Real, step::Real, stop::Real)
    T = promote_type(typeof(start), typeof(step), typeof(stop))
    T === BigFloat && return big_float_range(T(start), T(step), T(stop))
    T <: HardwareFloat || return unsupported_range(T)
    iszero(step) && zero_step_error()
    from, by, to = simple_fraction(T, start), simple_fraction(T, step), simple_fraction(T, stop)
    if from[3] & by[3] & to[3]
        base, stride, scale = over_one_denominator(from, by)
        steps = floor((to[1] * scale - base * to[2]) / (stride * to[2]))
        return fraction_range(T, base, stride, scale, Int(max(steps + 1, 0)))
    end
    length = literal_length(T(start), T(step), T(stop))
    return spaced_range(T, Float64(T(start)), Float64(T(step)), 1.0, 1, length)
end

function literal_length(start, step, stop)
    steps = (stop - start) / step
    steps < 0 && return 0
    nearest = round(steps)
    # The product is rounded on its own, where XLA would fuse it into the sum.
    reached = start + oftype(step, fma(Float64(nearest), Float64(step), 0.0))
    return Int(nearest) + 1 - ifelse(step > 0, reached > stop, reached < stop)
end

# From a start, a step and a length.

StepRangeLen(start::Real, step::Real, length::Integer) =
    literal_range(start + zero(step), step, checked_range_length(length))
StepRangeLen(start::Integer, step::Integer, length::UInt64) =
    CountedRange(start + zero(step), step, checked_range_length(length), UInt64)

literal_range(start::Integer, step::Integer, length) = CountedRange(start, step, length)
literal_range(start::HardwareFloat, step, length) =
    spaced_range(typeof(start), Float64(start), Float64(step), 1.0, 1, length, false)

function counted_range(start, step, length)
    T = promote_type(typeof(start), typeof(step))
    T <: Signed && iszero(step) && zero_step_error()
    T <: Signed && return from_length(T(start), step, length)
    T <: Integer && return CountedRange(T(start), step, length)
    T <: HardwareFloat || return LinRange(T(start), T(start + (length - 1) * step), length)
    from, by = simple_fraction(T, start), simple_fraction(T, step)
    from[3] & by[3] ||
        return spaced_range(T, Float64(T(start)), Float64(in_double(T(step))), 1.0, 1, length)
    return fraction_range(T, over_one_denominator(from, by)..., length)
end

# From two ends and a length.

function check_ends(start, stop, length)
    (length != 1) | (start == stop) ||
        argument_error("a range of one element cannot go from ", start, " to ", stop)
end

function divided_range(start, stop, length)
    T = typeof(+(promote(start, stop)...) / 1)
    T <: HardwareFloat || return LinRange(start, stop, length)
    check_ends(start, stop, length)
    isfinite(start) & isfinite(stop) | (start == stop) | (length < 2) ||
        argument_error("the way from ", start, " to ", stop, " cannot be divided evenly")
    from, to = simple_fraction(T, start), simple_fraction(T, stop)
    gaps = ifelse(length == 1, 1, length - 1)
    a, b, den = over_one_denominator(from, to)
    r = from[3] & to[3] ? fraction_range(T, a * gaps, b - a, den * gaps, length) :
        anchored_range(T, Float64(T(start)), Float64(T(stop)), Float64(gaps), length)
    return isinf(start) ? r : with_ends(r, T(start), T(stop))
end

# Counts from the element nearest to zero, so that small elements keep their digits.
function anchored_range(T, start, stop, gaps, length)
    stride = isinf(start) ? 0.0 :
             isfinite(stop - start) ? (stop - start) / gaps : stop / gaps - start / gaps
    before = steps_to_zero(start, stride, length)
    a, b = split_float(start), split_float(stop)
    weighted(part) = a[part] * (gaps - before) + b[part] * before
    exact = (weighted(1) + weighted(2)) / gaps
    anchor = isfinite(exact) ? exact : start * ((gaps - before) / gaps) + stop * (before / gaps)
    is_inner = (before > 0) & isfinite(anchor)
    return spaced_range(
        T, ifelse(is_inner, anchor, start), stride, 1.0, ifelse(is_inner, before + 1, 1), length)
end

range(start; stop=nothing, length=nothing, step=nothing) = range_from(start, step, stop, length)
range(start, stop; length=nothing, step=nothing) = range_from(start, step, stop, length)
range(start, stop, length::Integer) = range_from(start, nothing, stop, length)
range(; start=nothing, stop=nothing, length=nothing, step=nothing) =
    range_from(start, step, stop, length)

function range_from(start, step, stop, length)
    is_given = map(!isnothing, (start, step, stop, length))
    is_given == (true, false, true, false) && return start:stop
    is_given == (true, true, true, false) && return start:step:stop
    is_given == (false, false, true, false) && return stop isa Integer ? OneTo(stop) : 1:stop
    is_given == (true, true, true, true) &&
        argument_error("`range` takes at most three of `start`, `step`, `stop` and `length`")
    is_given[4] || argument_error("these arguments leave the length of the range open")
    is_given == (false, false, false, true) && return OneTo(length)
    is_given[1] | is_given[3] || argument_error("a range with a `step` needs one of its ends too")
    is_given[1] & is_given[3] && return divided_range(start, stop, checked_range_length(length))
    # Integer elements are at least as wide as the length.
    known = something(start, stop)
    from = known isa Integer ? known + zero(length) : known
    is_signed = from isa Signed && step isa Union{Nothing,Integer}
    count = is_signed ? max(Int(length), 0) : checked_range_length(length)
    is_given[2] && is_given[3] && !(from isa Integer && step isa Integer) &&
        return reverse(counted_range(from, opposite(step), count))
    first = is_given[1] ? from : from - something(step, true) * (length - one(length))
    is_given[2] && return counted_range(first, step, count)
    is_signed && return from_length(first, count)
    return first isa Union{Integer,HardwareFloat} ? literal_range(first, one(first), count) :
           counted_range(first, 1, count)
end

# Interpolation between two ends.

struct LinRange{T} <: AbstractRange{T}
    start::T
    stop::T
    len::Int
    function LinRange{T}(start, stop, length::Integer) where {T}
        check_ends(start, stop, length)
        T <: Integer && !iszero(mod(stop - start, max(length - 1, 1))) &&
            argument_error("whole numbers cannot go evenly from ", start, " to ", stop)
        return new{T}(start, stop, checked_range_length(length))
    end
end

LinRange(start, stop, length::Integer) =
    LinRange{typeof((stop - start) / length)}(start, stop, length)

size(r::LinRange) = (r.len,)
first(r::LinRange) = r.start
last(r::LinRange) = r.stop
step(r::LinRange) = (r.stop - r.start) / max(r.len - 1, 1)

function at(r::LinRange{T}, k) where {T}
    part = (T <: Rational ? (//) : (/))(k - 1, max(r.len - 1, 1))
    return T((1 - part) * r.start + part * r.stop)
end

struct LogRange{T} <: AbstractArray{T,1}
    start::T
    stop::T
    len::Int
end

logrange(start::Real, stop::Real; length::Integer) = logrange(start, stop, length)

function logrange(start::Real, stop::Real, length::Integer)
    for x in (start, stop)
        (x > 0) & isfinite(x) || throw(DomainError(x, "logrange needs positive, finite ends"))
    end
    check_ends(start, stop, length)
    return LogRange(map(float, promote(start, stop))..., checked_range_length(length))
end

size(r::LogRange) = (r.len,)

function at(r::LogRange{T}, k) where {T}
    low, high = log10(Float64(r.start)), log10(Float64(r.stop))
    inner = T(exp10(low + (high - low) * (k - 1) / max(r.len - 1, 1)))
    return ifelse(k == 1, r.start, ifelse(k == r.len, r.stop, inner))
end

# Parts of a range.

reverse(r::LinRange{T}) where {T} = LinRange{T}(r.stop, r.start, r.len)
reverse(r::StepRangeLen{T}) where {T} =
    StepRangeLen{T}(r.base, -r.stride, r.scale, r.length + 1 - r.offset, r.length, r.stop, r.start,
        r.is_doubled)

function getindex(r::StepRangeLen{T}, s::OrdinalRange{<:BitInteger}) where {T}
    checkbounds(r, s)
    part = s isa AbstractUnitRange ?
           spaced_range(T, r.base, r.stride, r.scale, r.offset + 1 - first(s), length(s),
               r.is_doubled) :
           spaced_range(T, r.base + (first(s) - r.offset) * r.stride, r.stride * step(s), r.scale,
               1, length(s), r.is_doubled)
    return with_ends(part, at(r, first(s)), at(r, last(s)))
end

getindex(r::LinRange{T}, s::OrdinalRange{<:BitInteger}) where {T} =
    (checkbounds(r, s); LinRange{T}(at(r, first(s)), at(r, last(s)), length(s)))
