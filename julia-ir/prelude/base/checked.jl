# `Base.Checked`: the rest of the arithmetic that reports an overflow.

const Checked = Base

checked_add(x::Integer, y::Integer, z::Integer, rest::Integer...) =
    checked_add(checked_add(x, y), z, rest...)
checked_mul(x::Integer, y::Integer, z::Integer, rest::Integer...) =
    checked_mul(checked_mul(x, y), z, rest...)

# These throw as they are.
checked_div(x::Integer, y::Integer) = div(x, y)
checked_rem(x::Integer, y::Integer) = rem(x, y)
checked_fld(x::Integer, y::Integer) = fld(x, y)
checked_mod(x::Integer, y::Integer) = mod(x, y)
checked_cld(x::Integer, y::Integer) = cld(x, y)

function checked_pow(x::Integer, p::Integer)
    (p <= 0) | (-1 <= x <= 1) && return x^p
    return foldl((power, _) -> checked_mul(power, x), 2:p; init=x)
end

add_with_overflow(x::T, y::T) where {T<:FixedInteger} = (x + y, (x + y < x) != (y < zero(T)))
sub_with_overflow(x::T, y::T) where {T<:FixedInteger} = (x - y, (x - y > x) != (y < zero(T)))
mul_with_overflow(x::T, y::T) where {T<:FixedInteger} =
    (x * y, abs(Float64(x) * Float64(y) - Float64(x * y)) > Float64(typemax(T)) / 2)
