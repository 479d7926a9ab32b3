# `BigFloat`: its settings, conversions and arithmetic. Each result is rounded once, to the precision
# that is current.

mutable struct BigFloatSettings
    precision::Int
    # That of the innermost `setprecision(bits) do`, or 0 outside all.
    scoped_precision::Int
    mode::Int
end

const BIG_FLOAT = BigFloatSettings(256, 0, 0)

current_precision() = (bits = BIG_FLOAT.scoped_precision; bits > 0 ? bits : BIG_FLOAT.precision)

rounded_big(name, bits, mode, operands...) =
    Core.assemble(BigFloat, (Core.big(name, bits, mode, map(big_operand, operands)...), bits))
big_float(name, operands...) = rounded_big(name, current_precision(), BIG_FLOAT.mode, operands...)

# Settings.

digits_in_base(bits, base) = base == 2 ? bits : floor(Int, bits / log2(checked_radix(base)))
checked_radix(base) = base > 1 ? base : throw(DomainError(base, "a base must be 2 or more"))

function bits_for(digits, base=2)
    digits > 0 || throw(DomainError(digits, "a precision must be 1 or more"))
    return base == 2 ? Int(digits) : ceil(Int, digits * log2(checked_radix(base)))
end

precision(::Type{BigFloat}; base::Integer=2) = digits_in_base(current_precision(), base)
precision(x::BigFloat; base::Integer=2) = digits_in_base(x.precision, base)

setprecision(digits::Integer; base::Integer=2) = setprecision(BigFloat, digits; base)
setprecision(f::Function, digits::Integer; base::Integer=2) = setprecision(f, BigFloat, digits; base)

function setprecision(::Type{BigFloat}, digits::Integer; base::Integer=2)
    BIG_FLOAT.precision = bits_for(digits, base)
    return digits
end

function setprecision(f::Function, ::Type{BigFloat}, digits::Integer; base::Integer=2)
    outer = BIG_FLOAT.scoped_precision
    BIG_FLOAT.scoped_precision = bits_for(digits, base)
    try
        return f()
    finally
        BIG_FLOAT.scoped_precision = outer
    end
end

# As host code numbers them.
mode_number(::RoundingMode{name}) where {name} =
    name === :Nearest ? 0 : name === :ToZero ? 1 : name === :Up ? 2 : name === :Down ? 3 :
    name === :FromZero ? 4 : name === :NearestTiesAway ? 5 : 6

rounding(::Type{<:HardwareFloat}) = RoundNearest
rounding(::Type{BigFloat}) =
    (RoundNearest, RoundToZero, RoundUp, RoundDown, RoundFromZero)[BIG_FLOAT.mode+1]

function setrounding(::Type{BigFloat}, mode::RoundingMode)
    mode_number(mode) <= 4 || argument_error("a `BigFloat` has no mode that only decides ties")
    BIG_FLOAT.mode = mode_number(mode)
    return nothing
end

function setrounding(f::Function, ::Type{BigFloat}, mode::RoundingMode)
    outer = BIG_FLOAT.mode
    setrounding(BigFloat, mode)
    try
        return f()
    finally
        BIG_FLOAT.mode = outer
    end
end

# Conversions.

to_big_float(x, mode::Union{RoundingMode,Nothing}=nothing; precision::Integer=current_precision()) =
    nearest_big(x, bits_for(precision), mode === nothing ? BIG_FLOAT.mode : mode_number(mode))
to_big_float(x, precision::Integer, modes::RoundingMode...) = to_big_float(x, modes...; precision)

nearest_big(x, bits, mode) = no_method(BigFloat, x)
nearest_big(x::Union{Primitive,LongNumber}, bits, mode) = rounded_big(:float, bits, mode, x)
nearest_big(x::Rational, bits, mode) = rounded_big(:float_divide, bits, mode, x.num, x.den)

AbstractFloat(x::BigReal) = x isa BigFloat ? x : BigFloat(x)
Integer(x::BigFloat) = BigInt(x)
shortened(::Type{T}, x::BigFloat) where {T<:BitInteger} = T(whole_big_integer(T, x))
shortened(::Type{T}, x::BigNumber) where {T<:HardwareFloat} =
    nearest_hardware(T, x, x isa BigFloat ? BIG_FLOAT.mode : 0)
(::Type{T})(x::BigNumber, mode::RoundingMode) where {T<:HardwareFloat} =
    nearest_hardware(T, x, mode_number(mode))
unsafe_trunc(::Type{T}, x::BigFloat) where {T<:Integer} = big_integer(:to_integer, 0, 1, x) % T

float_answer(words) = Core.bitcast(Float64, at(words, 1))

function nearest_hardware(T, x, mode)
    least = 1 - exponent_bias(T) - fraction_bits(T)
    y = T(float_answer(Core.big(:to_hardware, precision(T), mode, x.words, least)))
    is_inwards = (mode == 1) | (mode == ifelse(signbit(x), 2, 3))
    return isinf(y) & isfinite(x) & is_inwards ? flipsign(floatmax(T), y) : y
end

# Kinds and parts.

isnan(x::BigFloat) = at(x.words, 1) >= 4
isfinite(x::BigFloat) = at(x.words, 1) <= 1
lowest_exponent(x) = at(x.words, 2) % Int
isinteger(x::BigFloat) = isfinite(x) & (lowest_exponent(x) >= 0)
issubnormal(::BigFloat) = false

has_exponent(x::BigFloat) = limb_count(x) > 0
binary_exponent(x::BigFloat) = lowest_exponent(x) + bit_length(x) - 1
with_exponent_raised(x, count) = rounded_big(:ldexp, x.precision, 0, x, count)

function exponent(x::BigFloat)
    has_exponent(x) || throw(DomainError(x, "only a finite number other than zero has an exponent"))
    return binary_exponent(x)
end

significand(x::BigFloat) = big_float(:ldexp, x, -binary_exponent(x))
frexp(x::BigFloat) = (n = binary_exponent(x) + 1; (big_float(:ldexp, x, -n), n))
ldexp(x::BigFloat, n::Integer) = big_float(:ldexp, x, shift_count(n))

# Limits and neighbours.

typemin(::Type{BigFloat}) = BigFloat(-Inf)
typemax(::Type{BigFloat}) = BigFloat(Inf)
floatmin(::Type{BigFloat}) = big_float(:ldexp, 1, -1 << 62)
floatmax(::Type{BigFloat}) = largest_big(current_precision())
largest_big(bits) = rounded_big(:ldexp, bits, 0, big(1) << bits - 1, 1 << 62 - 1 - bits)
maxintfloat(::Type{BigFloat}) = big_float(:ldexp, 1, current_precision())
maxintfloat(x::BigFloat) = big_float(:ldexp, 1, x.precision)
eps(::Type{BigFloat}) = big_float(:ldexp, 1, 1 - current_precision())

function eps(x::BigFloat)
    has_exponent(x) || return iszero(x) ? floatmin(BigFloat) : BigFloat(NaN)
    return big_float(:ldexp, 1, binary_exponent(x) + 1 - x.precision)
end

nextfloat(x::BigFloat, steps::Integer=1) = big_neighbour(x, steps)
prevfloat(x::BigFloat, steps::Integer=1) = big_neighbour(x, -steps)

function big_neighbour(x, steps)
    nudge, mode = flipsign(floatmin(BigFloat), steps), mode_number(RoundUp) + (steps < 0)
    for _ in 1:abs(steps)
        x = isinf(x) & (signbit(x) != (steps < 0)) ?
            rounded_big(:float_multiply, x.precision, 0, largest_big(x.precision), -sign(steps)) :
            rounded_big(:float_add, x.precision, mode, x, nudge)
    end
    return x
end

# Arithmetic. An operand of another type counts exactly, without being rounded first.

big_float_operation(op, x, y) = in_common_type(op, x, y)
big_float_operation(op::Union{typeof(==),typeof(<),typeof(<=)}, x, y) =
    op(float_answer(Core.big(:compare, big_operand(x), big_operand(y))), 0.0)
big_float_operation(::typeof(+), x, y) = big_float(:float_add, x, y)
big_float_operation(::typeof(-), x, y) = big_float(:float_subtract, x, y)
big_float_operation(::typeof(*), x, y) = big_float(:float_multiply, x, y)
big_float_operation(::typeof(/), x, y) = big_float(:float_divide, x, y)
big_float_operation(::typeof(^), x, y) = big_float(:float_power, x, y)
power_by_squaring(x::BigFloat, p::Integer) = big_float(:float_power, x, p)
negated(x::BigFloat) = x * -1
fma(x::BigFloat, y::BigFloat, z::BigFloat) = big_float(:fma, x, y, z)

max(x::BigFloat, y::BigFloat) = isnan(x) | (!isnan(y) & isless(y, x)) ? x : y
min(x::BigFloat, y::BigFloat) = isnan(x) | (!isnan(y) & isless(x, y)) ? x : y

big_float_operation(::typeof(rem), x, y) =
    isinf(y) & isfinite(x) ? BigFloat(x) : big_float(:float_remainder, x, y)

function big_float_operation(::typeof(mod), x, y)
    r = rem(x, y)
    return iszero(r) ? copysign(r, y) : (r > 0) != (y > 0) ? r + y : r
end

big_float_operation(::typeof(div), x, y) = round((x - rem(x, y)) / y)
big_float_operation(::typeof(fld), x, y) = round((x - mod(x, y)) / y)
big_float_operation(::typeof(cld), x, y) = round((x - mod(x, -BigFloat(y))) / y)

# Rounding.

round_to_integer(x::BigFloat, mode::RoundingMode) = big_float(:round, x, mode_number(mode))

function round_to_digits(x::BigFloat, mode, digits::Integer, ::Nothing, base)
    scale = BigFloat(base)^abs(digits)
    return digits < 0 ? round(x / scale, mode) * scale : round(x * scale, mode) / scale
end

function uniform_sample(::Type{BigFloat}, bits)
    count = current_precision()
    return big_float(:ldexp, random_big_integer(count, bits), -count)
end
