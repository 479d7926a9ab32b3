# The layout of floats: their limits, their neighbours and their parts.

precision(::Type{T}) where {T<:HardwareFloat} =
    T === Float64 ? 53 : T === Float32 ? 24 : T === Float16 ? 11 : 8
precision(x::AbstractFloat) = precision(typeof(x))
fraction_bits(T) = precision(T) - 1
exponent_bias(T) = T === Float64 ? 1023 : T === Float16 ? 15 : 127

# `n` must be the exponent of a normal number.
power_of_two(::Type{T}, n::Int) where {T} = Core.bitcast(
    T, Core.convert(signed(T), Core.shift_left(n + exponent_bias(T), fraction_bits(T))))

eps() = eps(Float64)
eps(::Type{T}) where {T<:HardwareFloat} = power_of_two(T, -fraction_bits(T))
floatmin() = floatmin(Float64)
floatmin(::Type{T}) where {T<:HardwareFloat} = power_of_two(T, 1 - exponent_bias(T))
floatmin(x::AbstractFloat) = floatmin(typeof(x))
floatmax() = floatmax(Float64)
floatmax(::Type{T}) where {T<:HardwareFloat} = (T(2) - eps(T)) * power_of_two(T, exponent_bias(T))
floatmax(x::AbstractFloat) = floatmax(typeof(x))
maxintfloat() = maxintfloat(Float64)
maxintfloat(::Type{T}) where {T<:HardwareFloat} = power_of_two(T, precision(T))
maxintfloat(x::AbstractFloat) = maxintfloat(typeof(x))
maxintfloat(::Type{T}, ::Type{I}) where {T<:HardwareFloat,I<:Integer} =
    min(maxintfloat(T), T(typemax(I)))

# These work on the bits, since a TPU's arithmetic flushes subnormal numbers to zero.

magnitude_bits(x::T) where {T} = Core.convert(Int, signed_bits(x) & typemax(signed(T)))
from_bits(::Type{T}, bits::Int) where {T} = Core.bitcast(T, Core.convert(signed(T), bits))
exponent_field(x::T) where {T} =
    Core.shift_right_logical(magnitude_bits(Core.detach(x)), fraction_bits(T))
issubnormal(x::HardwareFloat) = (exponent_field(x) == 0) & (magnitude_bits(x) != 0)

function eps(x::T) where {T<:HardwareFloat}
    field, width = exponent_field(x), fraction_bits(T)
    bits = ifelse(field > width, (field - width) << width, 1 << max(field - 1, 0))
    return ifelse(isfinite(x), from_bits(T, bits), T(NaN))
end

nextfloat(x::HardwareFloat, steps::Integer=1) = neighbour(x, steps, steps < 0)
prevfloat(x::HardwareFloat, steps::Integer=1) = neighbour(x, steps, steps > 0)

function neighbour(x::T, steps, is_downwards) where {T}
    magnitude, infinity = unsigned(magnitude_bits(x)), unsigned(magnitude_bits(T(Inf)))
    count, is_outwards = Core.convert(UInt64, unsigned_abs(steps)), signbit(x) == is_downwards
    distance = ifelse(is_outwards, magnitude + min(count, infinity),
        max(count, magnitude) - min(count, magnitude))
    result = from_bits(T, signed(min(distance, infinity)))
    is_negative = signbit(x) != (!is_outwards & (count > magnitude))
    return ifelse(isnan(x), x, ifelse(is_negative, -result, result))
end

has_exponent(x) = isfinite(x) & (magnitude_bits(x) != 0)

# How far a subnormal number's first bit is from where a normal one's is.
subnormal_shift(x::T) where {T} = max(leading_zeros(magnitude_bits(x)) - (64 - precision(T)), 0)
binary_exponent(x::T) where {T} = max(exponent_field(x), 1) - exponent_bias(T) - subnormal_shift(x)

function exponent(x::HardwareFloat)
    has_exponent(x) || throw(DomainError(x, "only a finite number other than zero has an exponent"))
    return binary_exponent(x)
end

function exponent(n::FixedInteger)
    iszero(n) && throw(DomainError(n, "zero has no exponent"))
    return bit_count(typeof(n)) - 1 - leading_zeros(unsigned(abs(n)))
end

function significand(x::T) where {T<:HardwareFloat}
    fraction = (magnitude_bits(x) << subnormal_shift(x)) & (1 << fraction_bits(T) - 1)
    return ifelse(has_exponent(x), flipsign(from_bits(T, fraction | magnitude_bits(one(T))), x), x)
end

frexp(x::HardwareFloat) = (significand(x) / 2, ifelse(has_exponent(x), binary_exponent(x) + 1, 0))

# Three factors reach from the least float to the greatest.
function ldexp(x::T, n::Integer) where {T<:HardwareFloat}
    reach = exponent_bias(T) - 1
    total = Int(clamp(n, -3reach, 3reach))
    last = clamp(total, -reach, reach)
    middle = clamp(total - last, -reach, reach)
    return x * power_of_two(T, total - last - middle) * power_of_two(T, middle) *
           power_of_two(T, last)
end

# The exponent of `x`, held to where both the power of two and its inverse are normal.
function scaling_exponent(x::T) where {T}
    reach = exponent_bias(T) - 1
    return min(max(exponent_field(x) - exponent_bias(T), -reach), reach)
end

# `value`, with the derivative of `x`, which must be finite.
with_slope_of(x, value) = value + (x - Core.detach(x))

# Sums and products with their rounding errors.

function exact_sum(x, y)
    total = x + y
    from_y = total - x
    return total, (x - (total - from_y)) + (y - from_y)
end

# Two numbers of 26 bits each, whose products are exact whether or not XLA fuses them into sums.
function split_float(x::Float64)
    high = Core.bitcast(Float64, (signed_bits(Core.detach(x)) + 67108864) & -134217728)
    return high, x - high
end

function exact_product(x::Float64, y::Float64)
    (x_high, x_low), (y_high, y_low) = split_float(x), split_float(y)
    product, lost = exact_sum(x_high * y_high, x_high * y_low + x_low * y_high)
    return product, lost + x_low * y_low
end

function fma(x::Float64, y::Float64, z::Float64)
    product, lost = exact_product(x, y)
    total, also_lost = exact_sum(product, z)
    result = total + (lost + also_lost)
    return isfinite(result) & !iszero(product) ? result : x * y + z
end

fma(x::T, y::T, z::T) where {T<:HardwareFloat} = T(Float64(x) * Float64(y) + Float64(z))
fma(x::T, y::T, z::T) where {T<:Union{Integer,Rational}} = x * y + z
fma(x::Real, y::Real, z::Real) =
    x isa typeof(y) && y isa typeof(z) ? no_method(fma, x, y, z) : fma(promote(x, y, z)...)

# Approximate equality.

default_tolerance(::Type{T}) where {T} = real(T) <: AbstractFloat ? sqrt(eps(real(T))) : 0

function isapprox(x::Number, y::Number; atol::Real=0, rtol=nothing, nans::Bool=false, norm=abs)
    usual = max(default_tolerance(typeof(x)), default_tolerance(typeof(y)))
    relative = something(rtol, ifelse(atol > 0, zero(usual), usual))
    are_integers = x isa Integer && y isa Integer
    # Their gap may wrap around, and is not needed.
    are_integers && norm === abs && (atol < 1) & iszero(relative) && return x == y
    gap = are_integers ? ifelse(x < y, y - x, x - y) : x - y
    sizes = map(norm, are_integers ? (x, y) : promote(x, y))
    is_close = norm(gap) <= max(atol, relative * max(sizes...))
    return (x == y) | (isfinite(x) & isfinite(y) & is_close) | (nans & isnan(x) & isnan(y))
end

isapprox(y; keywords...) = x -> isapprox(x, y; keywords...)
const ≈ = isapprox
≉(arguments...; keywords...) = !isapprox(arguments...; keywords...)
