# Floating-point arithmetic, comparison and rounding.

const Inf = Core.divide(1.0, 0.0)
const Inf64 = Inf
const Inf32 = Float32(Inf)
const Inf16 = Float16(Inf)
const NaN = Core.bitcast(Float64, 0x7ff8000000000000)
const NaN64 = NaN
const NaN32 = Core.bitcast(Float32, 0x7fc00000)
const NaN16 = Core.bitcast(Float16, 0x7e00)

/(x::T, y::T) where {T<:HardwareFloat} = Core.divide(x, y)
^(x::T, y::T) where {T<:HardwareFloat} = Core.power(real_base(x, y), y)

# Converting a large exponent could lose its parity.
function ^(x::T, p::Integer) where {T<:HardwareFloat}
    T <: HalfFloat && return T(Float32(x)^p)
    Core.is_constant(p) && abs(p) <= 1 << 24 && return p == 0 ? one(T) : Core.power(x, T(p))
    magnitude = Core.power(flipsign(x, x), T(p))
    return ifelse(isodd(p) & signbit(x), -magnitude, magnitude)
end

# `false` is a strong zero, which even NaN and Inf cannot survive.
*(x::Bool, y::AbstractFloat) = ifelse(x, y, copysign(zero(y), y))
*(x::AbstractFloat, y::Bool) = y * x
+(x::Bool, y::AbstractFloat) = ifelse(x, one(y) + y, y)
+(x::AbstractFloat, y::Bool) = y + x

signed_bits(x::T) where {T<:HardwareFloat} = Core.bitcast(signed(T), x)
abs(x::HardwareFloat) = Core.abs(x)
signbit(x::HardwareFloat) = (bits = signed_bits(x); bits < zero(bits))
isfinite(x::T) where {T<:HardwareFloat} = abs(x) < T(Inf)
isinf(x::T) where {T<:HardwareFloat} = abs(x) == T(Inf)
isinteger(x::AbstractFloat) = isfinite(x) & (floor(x) == x)
iseven(x::AbstractFloat) = isinteger(x) & isinteger(x / 2)
isodd(x::AbstractFloat) = isinteger(x) & !iseven(x)
typemin(::Type{T}) where {T<:HardwareFloat} = T(-Inf)
typemax(::Type{T}) where {T<:HardwareFloat} = T(Inf)

rem(x::T, y::T) where {T<:HardwareFloat} = Core.remainder(x, y)

function mod(x::T, y::T) where {T<:HardwareFloat}
    r = rem(x, y)
    return ifelse(iszero(r), copysign(r, y), ifelse((r > zero(T)) != (y > zero(T)), r + y, r))
end

div(x::T, y::T) where {T<:HardwareFloat} = div(x, y, RoundToZero)
fld(x::T, y::T) where {T<:HardwareFloat} = div(x, y, RoundDown)
cld(x::T, y::T) where {T<:HardwareFloat} = div(x, y, RoundUp)
fld1(x::T, y::T) where {T<:HardwareFloat} = fld(x - mod1(x, y) + y, y)

# A narrow quotient is exact enough in Float64, where it cannot round onto a whole number.
function div(x::T, y::T, mode::RoundingMode) where {T<:HardwareFloat}
    T === Float64 && return Core.round((x - rem(x, y, mode)) / y)
    return T(round_to_integer(Float64(x) / Float64(y), mode))
end

modf(x::Real) = (ifelse(isinf(x), flipsign(zero(x), x), rem(x, one(x))), trunc(x))

# An integer and a float compare exactly, without rounding the integer first.

function compare_exactly(op, i::I, x::F) where {I,F}
    is_exact_in_float = Core.is_constant(i) && -256 <= i <= 256
    is_exact_in_float && return op(F(i), x)
    rounded, wide = Float64(i), Float64(x)
    sizeof(I) < 8 && return op(rounded, wide)
    is_past_range = rounded == Float64(typemax(I))
    on_tie = ifelse(is_past_range, op(0, 1), op(i, unsafe_trunc(I, rounded)))
    return ifelse(rounded == wide, on_tie, op(rounded, wide))
end

==(i::FixedInteger, x::HardwareFloat) = compare_exactly(==, i, x)
<(i::FixedInteger, x::HardwareFloat) = compare_exactly(<, i, x)
<=(i::FixedInteger, x::HardwareFloat) = compare_exactly(<=, i, x)
==(x::HardwareFloat, i::FixedInteger) = compare_exactly(==, i, x)
<(x::HardwareFloat, i::FixedInteger) = compare_exactly(>, i, x)
<=(x::HardwareFloat, i::FixedInteger) = compare_exactly(>=, i, x)

# The total order: -0.0 before 0.0, and NaN last.

total_isless(x, y) = (!isnan(x) & isnan(y)) | (x < y) | ((x == y) & signbit(x) & !signbit(y))
total_isequal(x, y) = (isnan(x) & isnan(y)) | ((x == y) & (signbit(x) == signbit(y)))
isless(x::Primitive, y::Primitive) = x isa Integer && y isa Integer ? x < y : total_isless(x, y)
isless(x::T, y::T) where {T<:Union{Float32,Float64}} = order_key(x) < order_key(y)
isequal(x::Primitive, y::Primitive) = x isa Integer && y isa Integer ? x == y : total_isequal(x, y)

# Rounding.

struct RoundingMode{name} end
const RoundNearest = RoundingMode{:Nearest}()
const RoundNearestTiesAway = RoundingMode{:NearestTiesAway}()
const RoundNearestTiesUp = RoundingMode{:NearestTiesUp}()
const RoundToZero = RoundingMode{:ToZero}()
const RoundFromZero = RoundingMode{:FromZero}()
const RoundUp = RoundingMode{:Up}()
const RoundDown = RoundingMode{:Down}()

function round_to_integer(x::HardwareFloat, ::RoundingMode{name}) where {name}
    name === :Nearest && return Core.round(x)
    name === :Down && return Core.floor(x)
    name === :Up && return Core.ceil(x)
    name === :ToZero && return ifelse(signbit(x), Core.ceil(x), Core.floor(x))
    name === :FromZero && return ifelse(signbit(x), Core.floor(x), Core.ceil(x))
    is_tie = abs(x - Core.round(x)) == oftype(x, 0.5)
    tie_mode = name === :NearestTiesUp ? RoundUp : RoundFromZero
    return ifelse(is_tie, round_to_integer(x, tie_mode), Core.round(x))
end
round_to_integer(x::Integer, ::RoundingMode) = x
round_to_integer(x::Real, mode::RoundingMode) = round_to_integer(float(x), mode)

function round(x::Real, mode::RoundingMode=RoundNearest; digits=nothing, sigdigits=nothing, base=10)
    digits === nothing && sigdigits === nothing && return round_to_integer(x, mode)
    return round_to_digits(float(x), mode, digits, sigdigits, something(base, 10))
end

round_to_digits(x, mode, digits, sigdigits, base) =
    argument_error("`round` takes `digits` or `sigdigits`, but was given both")

function round_to_digits(x, mode, ::Nothing, sigdigits::Integer, base)
    has_magnitude = isfinite(x) & !iszero(x)
    estimate = floor(base == 10 ? log10(abs(x)) : log(oftype(x, base), abs(x)))
    highest = base == 2 ? binary_exponent(x) : unsafe_trunc(Int, estimate)
    leading = ifelse(has_magnitude, highest + 1, 0)
    return round_to_digits(x, mode, sigdigits - leading, nothing, base)
end

function round_to_digits(x, mode, digits::Integer, ::Nothing, base)
    scale = oftype(x, base)^abs(digits)
    digits < 0 && return round_to_multiple(x, mode, scale)
    # A scale past the type's range is applied in two halves.
    half = Core.power(oftype(x, base), oftype(x, digits / 2))
    first, second = isfinite(scale) ? (scale, one(x)) : (half, half)
    rounded = round(x * first * second, mode) / first / second
    return ifelse(isfinite(rounded), rounded, x)
end

# Past the type's range, only a mode that points away from zero gives an infinity.
function round_to_multiple(x, mode, step)
    rounded = round(x / step, mode) * step
    is_outwards = ((mode === RoundUp) & (x > 0)) | ((mode === RoundDown) & (x < 0))
    overflowed = copysign(ifelse(is_outwards, oftype(x, Inf), zero(x)), x)
    return ifelse(isfinite(rounded), rounded, ifelse(isfinite(x), overflowed, x))
end

round(::Type{T}, x::Number, mode::RoundingMode=RoundNearest) where {T} = convert(T, round(x, mode))
floor(x::Number; keywords...) = round(x, RoundDown; keywords...)
ceil(x::Number; keywords...) = round(x, RoundUp; keywords...)
trunc(x::Number; keywords...) = round(x, RoundToZero; keywords...)
floor(::Type{T}, x::Number) where {T} = round(T, x, RoundDown)
ceil(::Type{T}, x::Number) where {T} = round(T, x, RoundUp)
trunc(::Type{T}, x::Number) where {T} = round(T, x, RoundToZero)

rounding(::Type{<:FullFloat}) = RoundNearest

function (::Type{T})(x::Real, mode::RoundingMode{name}) where {T<:HardwareFloat,name}
    y = T(x)
    name === :Nearest && return y
    name === :Up && return y < x ? nextfloat(y) : y
    name === :Down && return y > x ? prevfloat(y) : y
    return name === :ToZero ? (x > 0 ? T(x, RoundDown) : T(x, RoundUp)) : no_method(T, x, mode)
end

# Division with a rounding mode.

function div(x::Real, y::Real, mode::RoundingMode{name}) where {name}
    has_float(x, y) && typeof(x) !== typeof(y) && return div(promote(x, y)..., mode)
    name === :ToZero && return div(x, y)
    name === :Down && return fld(x, y)
    name === :Up && return cld(x, y)
    q = div(x, y)
    is_rounded_away = rounds_away(q, rem(x, y), y, is_quotient_negative(x, y), mode)
    return ifelse(is_rounded_away, ifelse(is_quotient_negative(x, y), q - one(q), q + one(q)), q)
end

function rounds_away(quotient, remainder, y, is_negative, ::RoundingMode{name}) where {name}
    excess, divisor = unsigned_abs(remainder), unsigned_abs(y)
    name === :FromZero && return !iszero(excess)
    on_tie = name === :Nearest ? isodd(quotient) : name === :NearestTiesAway || !is_negative
    return (excess > divisor - excess) | ((excess == divisor - excess) & on_tie)
end

function rem(x::Real, y::Real, mode::RoundingMode{name}) where {name}
    name === :ToZero && return rem(x, y)
    name === :Down && return mod(x, y)
    name === :Up && return mod(x, -y)
    name === :FromZero && has_float(x, y) && return mod(x, ifelse(signbit(x) == signbit(y), -y, y))
    r, is_negative = rem(x, y), is_quotient_negative(x, y)
    is_rounded_away = rounds_away(div(x, y), r, y, is_negative, mode)
    return ifelse(is_rounded_away, oftype(r, ifelse(is_negative, r + y, r - y)), r)
end

divrem(x, y, mode::RoundingMode) = (div(x, y, mode), rem(x, y, mode))
