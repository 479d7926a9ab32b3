# Ranges of integers. Each keeps its length, which may be known when its ends are not.

abstract type AbstractRange{T} <: AbstractArray{T,1} end
abstract type OrdinalRange{T,S} <: AbstractRange{T} end
abstract type AbstractUnitRange{T} <: OrdinalRange{T,T} end

struct Colon <: Function end

struct OneTo{T} <: AbstractUnitRange{T}
    stop::T
    OneTo(stop::T) where {T<:Integer} = new{T}(max(stop, zero(T)))
    OneTo(::Bool) = argument_error("a `OneTo` cannot end at a `Bool`")
    OneTo(stop::Int, ::Val{:size}) = new{Int}(stop)
end

struct UnitRange{T} <: AbstractUnitRange{T}
    start::T
    stop::T
    length::Int
end

struct StepRange{T,S} <: OrdinalRange{T,S}
    start::T
    step::S
    stop::T
    length::Int
end

# Julia's `StepRangeLen` of integers: its step may be zero, and it keeps its length, which
# users see as an `L`.
struct CountedRange{T,S,L} <: OrdinalRange{T,S}
    start::T
    step::S
    length::Int
end

CountedRange(start::T, step::S, length, ::Type{L}=Int) where {T,S,L} =
    CountedRange{T,S,L}(start, step, length)

const var":" = Colon()
(::Colon)(start::Real, stop::Real) = unit_range(promote(start, stop)...)
(::Colon)(start::Real, step::Real, stop::Real) = step_range(start, step, stop)
oneto(stop::Integer) = OneTo(stop)
UnitRange(start::Integer, stop::Integer) = start:stop
StepRange(start::Integer, step::Integer, stop::Integer) = start:step:stop
zero_step_error() = argument_error("a range with a step of zero would never reach its end")

function unit_range(start::T, stop::T) where {T<:Integer}
    count = Core.convert(Int, stop) - Core.convert(Int, start) + 1
    Core.is_size(count) && T === Int && !Core.is_constant(count) &&
        return window(start, stop - start)
    # A range too long to count can still be iterated until a `break`.
    length = ifelse(stop < start, 0, ifelse(count > 0, count, typemax(Int)))
    return UnitRange{T}(start, ifelse(stop < start, (start - one(T)) % T, stop), length)
end

function step_range(from::Integer, step::Integer, to::Integer)
    start, stop = promote(from, to)
    T = step isa typeof(start) ? typeof(start) : typeof(start + zero(step))
    T <: LongInteger && return long_window(T(start), step, T(stop))
    gap = Core.convert(Int, stop) - Core.convert(Int, start)
    is_backwards = stop < start
    has_wrapped = Core.is_constant(is_backwards) && Core.is_constant(gap) &&
                  is_backwards != (gap < 0)
    Core.is_size(gap) && !has_wrapped && return window(T(start), step, gap)
    return wide_window(T(start), step, ifelse(is_backwards, -gap, gap) % UInt, is_backwards)
end

# The ends may be further apart than an `Int` can say.
function wide_window(start, step, distance::UInt, is_backwards)
    iszero(step) && zero_step_error()
    is_empty = !iszero(distance) & (is_backwards != (step < 0))
    stride = Core.convert(Int, step)
    steps = distance ÷ (ifelse(step < 0, -stride, stride) % UInt)
    length = ifelse(is_empty, 0, min(steps, (typemax(Int) - 1) % UInt) % Int + 1)
    offset = ifelse(is_empty, ifelse(step < 0, 1, -1), (steps % Int) * stride)
    return StepRange(start, step, (start + offset) % typeof(start), length)
end

# The range from `start` to `start + gap`.
window(start, gap) = (length = max(gap + 1, 0); UnitRange(start, start + length - 1, length))

function window(start, step, gap)
    iszero(step) && zero_step_error()
    is_empty = !iszero(gap) & ((gap < 0) != (step < 0))
    length = ifelse(is_empty, 0, gap ÷ Int(step) + 1)
    stop = ifelse(is_empty, start - sign(step), start + (length - 1) * step) % typeof(start)
    return StepRange(start, step, stop, length)
end

size(r::OneTo) = (Int(r.stop),)
size(r::Union{UnitRange,StepRange,CountedRange}) = (r.length,)
first(r::OneTo) = one(r.stop)
first(r::Union{UnitRange,StepRange,CountedRange}) = r.start
last(r::OrdinalRange) = r.stop
last(r::CountedRange) = at(r, r.length)
step(r::AbstractUnitRange{T}) where {T} = one(T)
step(r::Union{StepRange,CountedRange}) = r.step
at(r::OneTo{T}, k) where {T} = k % T
at(r::UnitRange{T}, k) where {T} = (r.start + (k - 1)) % T
at(r::StepRange{T}, k) where {T} = (r.start + (k - 1) * r.step) % T
at(r::CountedRange{T}, k) where {T} = T(r.start + (k - 1) * r.step)
has_static_size(r::AbstractRange) = Core.is_size(length(r)) && !is_vast(length(r))
is_vast(count) = Core.is_constant(count) && count > 1 << 22
printed(r::AbstractUnitRange) = string(repr(first(r)), ":", repr(last(r)))
printed(r::Union{StepRange,CountedRange,StepRangeLen}) =
    Core.is_constant(step(r)) && iszero(step(r)) ?
    string("StepRangeLen(", repr(first(r)), ", ", repr(step(r)), ", ", length(r), ")") :
    string(repr(first(r)), ":", repr(step(r)), ":", repr(last(r)))
copy(r::AbstractRange) = r
getindex(r::AbstractRange, ::Colon) = r
set_at!(r::AbstractRange, x, k) = Core.refuse(
    string("CanonicalIndexError: a ", typeof(r), " cannot be written to"), "`collect` it first")

from_length(start::Integer, length) = UnitRange(start, (start + length - 1) % typeof(start), length)

function from_length(start::Integer, step::Integer, length)
    # An empty range stops one short of its start, whatever its step.
    is_unit = Core.is_constant(step) && isone(abs(step))
    offset = is_unit ? (length - 1) * step : ifelse(length == 0, -sign(step), (length - 1) * step)
    return StepRange(start, step, (start + offset) % typeof(start), length)
end

# The state of an iteration is the latest element, or for a range that keeps a length, its position.
iterate(r::OrdinalRange) = isempty(r) ? nothing : (first(r), first(r))
iterate(r::OrdinalRange{T}, x) where {T} =
    x == last(r) ? nothing : (next = convert(T, x + step(r)); (next, next))
iterate(r::Union{CountedRange,FloatRange}) = iterate(r, 0)
iterate(r::Union{CountedRange,FloatRange}, k) = k < length(r) ? (at(r, k + 1), k + 1) : nothing

# The library counts in `Int`s, and stops at the largest. Julia's count wraps round, and for
# `UInt64`s has their type.
function result_for_user(f, result, r::OrdinalRange)
    check_countable(r)
    return as_count(result, r)
end

count_type(items) = items isa OrdinalRange && eltype(items) === UInt64 ? UInt64 : Int
count_type(::CountedRange{T,S,L}) where {T,S,L} = L
as_count(result, items) = count_type(items) === Int ? result : map(n -> n % UInt64, result)

function check_countable(r)
    r isa Union{UnitRange,StepRange} && sizeof(eltype(r)) == 8 && !has_static_size(r) &&
        length(r) == typemax(Int) && at(r, typemax(Int)) != last(r) &&
        throw(OverflowError(string("the length of ", r, " does not fit an `Int`")))
    return nothing
end

# The same kind of range as `r`, from `start` on.
resampled(r::CountedRange, start, step, length) = CountedRange(start, step, length)
resampled(r, start, step, length) = from_length(start + zero(step), step, length)

opposite(step) = step isa Unsigned ? -Signed(step) : -step
reverse(r::OrdinalRange) = resampled(r, last(r), opposite(step(r)), length(r))
reverse(r::CountedRange) = CountedRange(last(r), opposite(step(r)), length(r), count_type(r))

function getindex(r::OrdinalRange{T}, s::OrdinalRange{<:BitInteger}) where {T}
    checkbounds(r, s)
    start = (first(r) + (first(s) % Int - 1) * step(r)) % T
    r isa AbstractUnitRange ||
        return resampled(s isa CountedRange ? s : r, start, step(r) * step(s), length(s))
    s isa AbstractUnitRange || return resampled(s, start, step(s), length(s))
    return r isa OneTo && s isa OneTo ? OneTo(last(s) % T) : from_length(start, length(s))
end

# A range of `Bool`s is a mask, which picks at most one element.
function getindex(r::AbstractRange, mask::OrdinalRange{Bool})
    length(mask) == length(r) || throw(BoundsError(r, mask))
    count = Int(!isempty(mask) & (first(mask) | last(mask)))
    return r[from_length(ifelse(first(mask), 1, length(r)), count)]
end

in(x::Real, r::AbstractUnitRange) = isinteger(x) & (first(r) <= x) & (x <= last(r))

function in(x::Integer, r::Union{StepRange,CountedRange})
    eltype(r) <: LongInteger && return is_in_long_range(x, r)
    isempty(r) && return false
    low, high = minmax(first(r), last(r))
    low <= x <= high || return false
    stride = ifelse(step(r) < 0, -(step(r) % UInt), step(r) % UInt)
    return x == first(r) || iszero((x % UInt - low % UInt) % stride)
end

function ==(a::OrdinalRange, b::OrdinalRange)
    is_short = length(a) <= 1
    has_same_end = !(eltype(a) <: LongInteger) || isempty(a) || last(a) == last(b)
    return (length(a) == length(b)) & has_same_end &
           (isempty(a) | (first(a) == first(b)) & (is_short | (step(a) == step(b))))
end

intersect(a::AbstractUnitRange, b::AbstractUnitRange) =
    max(first(a), first(b)):min(last(a), last(b))

function intersect(a::OrdinalRange, b::OrdinalRange)
    (a isa CountedRange || b isa CountedRange) &&
        return length(a) > length(b) ? kept_if(identity, b, (a,)) : kept_if(identity, a, (b,))
    eltype(a) === eltype(b) === Int || return kept_if(identity, a, (b,))
    by = step(a) * (abs(step(b)) ÷ gcd(step(a), step(b)))
    low = max(min(first(a), last(a)), min(first(b), last(b)))
    high = min(max(first(a), last(a)), max(first(b), last(b)))
    isempty(a) | isempty(b) | (low > high) && return range(first(a); step=by, length=0)
    # The first of `a` within those bounds. It may be as far from them as no `Int` can say.
    near, far = step(a) > 0 ? (low, high) : (high, low)
    start = near + mod(mod(first(a), step(a)) - mod(near, step(a)), step(a))
    for x in Iterators.take(start:step(a):far, abs(step(b)))
        mod(x, step(b)) == mod(first(b), step(b)) && return x:by:far
    end
    return range(first(a); step=by, length=0)
end

intersect(r::AbstractRange, v::AbstractVector) =
    v isa AbstractRange ? kept_if(identity, r, (v,)) : kept_if(identity, v, (r,))
issubset(a::AbstractUnitRange, b::AbstractUnitRange) =
    isempty(a) | (first(b) <= first(a)) & (last(a) <= last(b))
allunique(r::OrdinalRange) = (length(r) <= 1) | !iszero(step(r))
allequal(r::OrdinalRange) = (length(r) <= 1) | iszero(step(r))

mod(i::Integer, r::AbstractUnitRange) = mod(i - first(r), length(r)) + first(r)
clamp(i::Integer, r::AbstractUnitRange) = clamp(i, first(r), last(r))

# These need not visit the elements.
function sum(r::OrdinalRange{<:Union{Int,UInt8,UInt16,UInt32}}; dims=:, init=0)
    dims isa Colon || return sum(collect(r); dims, init)
    count = length(r)
    steps = iseven(count) ? (count >> 1) * (count - 1) : count * (count >> 1)
    return init + (count * first(r) + steps * step(r))
end

sum(r::CountedRange{T}) where {T<:Union{SmallSigned,SmallUnsigned}} =
    T(sum(CountedRange(Int(first(r)), Int(step(r)), length(r))))

function mapreduce(::typeof(identity), op::Union{typeof(max),typeof(min)}, r::OrdinalRange;
    dims=:, init=NoValue())
    dims isa Colon || return reduce_along(identity, op, r, dims, init)
    isempty(r) && return init isa NoValue ? empty_error() : init
    return scan_start(op, init, op(first(r), last(r)))
end

argmax(r::AbstractRange) = isempty(r) ? empty_error() : ifelse(step(r) > 0, length(r), 1)
argmin(r::AbstractRange) = isempty(r) ? empty_error() : ifelse(step(r) > 0, 1, length(r))
