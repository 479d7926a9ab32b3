# Arithmetic that leaves a range a range.

# Ranges of integers. Julia moves both ends, so one that wraps round changes the length.

function between(start::T, step, stop::T, r) where {T}
    is_wide = T <: Union{Int32,Int64} || sizeof(T) >= 4 && has_static_size(r)
    is_wide && !Core.is_constant((start, stop)) ||
        return step === nothing ? (start:stop) : (start:step:stop)
    # The length is kept, since an offset that comes from an array must not decide a size.
    T === Int && (has_static_size(r) || Core.is_constant(first(r))) ||
        (length(r) <= 1) | ((stop < start) == (something(step, 1) < 0)) ||
        throw(OverflowError(string("an end of the range ", r, " has wrapped round")))
    return step === nothing ? from_length(start, length(r)) : resampled(r, start, step, length(r))
end

moved(f, r::AbstractUnitRange) = between(f(first(r)), nothing, f(last(r)), r)
moved(f, r, step=step(r)) = between(f(first(r)), step, f(last(r)), r)
moved(f, r::CountedRange, step=step(r)) = CountedRange(f(first(r)), step, length(r), count_type(r))

-(r::OrdinalRange) = from_length(-first(r) + 0 * opposite(step(r)), opposite(step(r)), length(r))
-(r::CountedRange) = .-r
broadcasted(::typeof(+), r::AbstractRange) = r
broadcasted(::typeof(-), r::OrdinalRange) = moved(-, r, opposite(step(r)))
broadcasted(::typeof(+), r::OrdinalRange, x::Integer) = moved(y -> y + x, r)
broadcasted(::typeof(+), x::Integer, r::OrdinalRange) = r .+ x
broadcasted(::typeof(-), r::OrdinalRange, x::Integer) = moved(y -> y - x, r)
broadcasted(::typeof(-), x::Integer, r::OrdinalRange) = moved(y -> x - y, r, opposite(step(r)))
broadcasted(::typeof(*), x::Integer, r::OrdinalRange) = r .* x
broadcasted(::typeof(*), r::OrdinalRange, x::Integer) =
    literal_range(first(r) * x + zero(step(r) * x), step(r) * x, length(r))
broadcasted(::typeof(*), r::CountedRange, x::Integer) =
    moved(y -> y * x + zero(step(r) * x), r, step(r) * x)

function combined(op, a::OrdinalRange, b::OrdinalRange)
    check_same_size(a, b)
    stride = op(step(a), step(b))
    return CountedRange(op(first(a), first(b)) + zero(stride), stride, length(a))
end

+(a::OrdinalRange, b::OrdinalRange) = combined(+, a, b)
-(a::OrdinalRange, b::OrdinalRange) = combined(-, a, b)

# Ranges of floats.

# `f` of each element, where `f(y) == (y * factor + shift) / divisor`. Adding -0.0 changes nothing.
mapped_range(f, r::LinRange, factor, shift, divisor) = LinRange(f(r.start), f(r.stop), r.len)

function mapped_range(f, r::OrdinalRange, factor, shift, divisor, is_doubled=true)
    start = f(first(r))
    s = spaced_range(Float64, Float64(first(r)), Float64(step(r)), 1.0, 1, length(r),
        is_doubled && start isa Float64 && !(r isa CountedRange))
    by = ifelse(s.is_doubled & !isfinite(factor / divisor), NaN, Float64(factor))
    return with_exact_ends(transformed(typeof(start), s, by, shift, divisor), start, f(last(r)))
end

function mapped_range(f, r::StepRangeLen, factor, shift, divisor)
    start = f(first(r))
    return with_exact_ends(transformed(typeof(start), r, factor, shift, divisor), start, f(last(r)))
end

# The computed ends still say what becomes of an Inf, and of the sign of a zero.
function with_exact_ends(r::StepRangeLen, start, stop)
    exact(given, computed) = ifelse(isfinite(computed) & (given != computed), given, computed)
    return with_ends(r, exact(start, r.start), exact(stop, r.stop))
end

function transformed(T, r, factor, shift, divisor)
    base, stride, scale = r.base * factor + shift * r.scale, r.stride * factor, r.scale * divisor
    # The numerators may overflow where the elements do not.
    is_safe = isfinite((abs(base) + abs(stride) * r.length) * scale) & !iszero(scale)
    is_safe && return spaced_range(T, base, stride, scale, r.offset, r.length, r.is_doubled)
    return spaced_range(T, (r.base / r.scale * factor + shift) / divisor,
        r.stride / r.scale * factor / divisor, 1.0, r.offset, r.length, r.is_doubled)
end

-(r::FloatRange) = mapped_range(-, r, -1, -0.0, 1)
broadcasted(::typeof(-), r::FloatRange) = -r
broadcasted(::typeof(*), r::FloatRange, x::Arithmetic) = mapped_range(y -> y * x, r, x, -0.0, 1)
broadcasted(::typeof(*), x::Arithmetic, r::FloatRange) = r .* x
broadcasted(::typeof(*), x::HardwareFloat, r::OrdinalRange) = r .* x

# Finding the fractions that Julia means takes a loop, which only constants are worth.
broadcasted(::typeof(*), r::OrdinalRange, x::HardwareFloat) =
    Core.is_constant((first(r), step(r), x)) && !(r isa CountedRange) ?
    counted_range(first(r) * x, step(r) * x, length(r)) : mapped_range(y -> y * x, r, x, -0.0, 1)

broadcasted(::typeof(/), r::Union{OrdinalRange,FloatRange}, x::Arithmetic) =
    mapped_range(y -> y / x, r, 1, -0.0, x)
broadcasted(::typeof(\), x::Arithmetic, r::Union{OrdinalRange,FloatRange}) = r ./ x

broadcasted(::typeof(+), r::FloatRange, x::Arithmetic) = mapped_range(y -> y + x, r, 1, x, 1)
broadcasted(::typeof(+), r::OrdinalRange, x::HardwareFloat) =
    mapped_range(y -> y + x, r, 1, x, 1, !(r isa AbstractUnitRange))
broadcasted(::typeof(+), x::Arithmetic, r::FloatRange) = r .+ x
broadcasted(::typeof(+), x::HardwareFloat, r::OrdinalRange) = r .+ x
broadcasted(::typeof(-), r::FloatRange, x::Arithmetic) = r .+ -eltype(r .+ x)(x)
broadcasted(::typeof(-), r::OrdinalRange, x::HardwareFloat) = r .+ -x
broadcasted(::typeof(-), x::Arithmetic, r::FloatRange) = -r .+ x
broadcasted(::typeof(-), x::HardwareFloat, r::OrdinalRange) = mapped_range(y -> x - y, r, -1, x, 1)
