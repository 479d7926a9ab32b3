# Arithmetic and comparisons of dual numbers.

# `y`, whose slope with respect to `x` is `factor`.
chained(x::Dual{T}, y, factor) where {T} = dual(T, y, map(d -> factor * d, slopes_of(x)))

# Operations on two reals come here unless they have one primitive type.
Base.promoted(op, x::Dual, y::Real) = with_dual_left(op, x, y)
Base.promoted(op, x::Real, y::Dual) = with_dual_right(op, x, y)

function Base.promoted(op, x::Dual{T}, y::Dual{S}) where {T,S}
    T === S && return with_duals(op, x, y)
    return outer_tag(T, S) === T ? with_dual_left(op, x, y) : with_dual_right(op, x, y)
end

# Unless an operation has its own methods, `left_slope` and `right_slope` are its derivatives.
with_dual_left(op, x, b) = (z = op(x.value, b); chained(x, z, left_slope(op, x.value, b, z)))
with_dual_right(op, a, y) = (z = op(a, y.value); chained(y, z, right_slope(op, a, y.value, z)))

function with_duals(op, x, y)
    a, b = x.value, y.value
    z = op(a, b)
    return combination(z, x, left_slope(op, a, b, z), y, right_slope(op, a, b, z))
end

combination(z, x::Dual{T}, left, y, right) where {T} =
    dual(T, z, map((dx, dy) -> left * dx + right * dy, slopes_of(x), slopes_of(y)))

const Additive = Union{typeof(+),typeof(-)}

Base.:-(x::Dual) = each_part(-, x)
with_dual_left(op::Additive, x, b) = dual(tagtype(x), op(x.value, b), slopes_of(x))
with_dual_right(op::Additive, a, y) = dual(tagtype(y), op(a, y.value), map(op, slopes_of(y)))
with_duals(op::Additive, x, y) =
    dual(tagtype(x), op(x.value, y.value), map(op, slopes_of(x), slopes_of(y)))

left_slope(::typeof(*), a, b, z) = b
right_slope(::typeof(*), a, b, z) = a
with_dual_left(::typeof(/), x, b) = each_part(part -> part / b, x)
left_slope(::typeof(/), a, b, z) = inv(b)
right_slope(::typeof(/), a, b, z) = -(z / b)

# Powers. A part with no slope adds none, though its factor is not finite.
Base.:^(x::Dual, p::Integer) = with_dual_left(^, x, p)

function with_dual_left(::typeof(^), x, p)
    z = x.value^p
    return chained(x, z, iszero(p) | has_no_slope(x) ? zero(z) : left_slope(^, x.value, p, z))
end

function with_duals(::typeof(^), x, y)
    a, b = x.value, y.value
    z = a^b
    right = has_no_slope(y) ? zero(float(z)) : right_slope(^, a, b, z)
    return combination(z, x, left_slope(^, a, b, z), y, right)
end

left_slope(::typeof(^), a, b, z) = oftype(z, b * a^(b - one(b)))
right_slope(::typeof(^), a, b, z) =
    iszero(innermost_value(a)) & (b > 0) ? zero(float(z)) : z * log(oftype(float(z), a))

function Base.literal_pow(::typeof(^), x::Dual, ::Val{p}) where {p}
    p == 0 && return one(x)
    p == 1 && return x
    lower = p == 2 ? x.value : literal_pow(^, x.value, Val(p - 1))
    return chained(x, literal_pow(^, x.value, Val(p)), p * lower)
end

# Remainders have no slope where they jump.
const Remainder = Union{typeof(rem),typeof(mod)}

unless_whole(quotient, d) = ifelse(isinteger(quotient), oftype(quotient, NaN), oftype(quotient, d))
left_slope(::Remainder, a, b, z) = unless_whole(a / b, 1)
right_slope(op::Remainder, a, b, z) = unless_whole(a / b, -(op === mod ? floor : trunc)(a / b))

const Quotient = Union{typeof(div),typeof(fld),typeof(cld)}

with_dual_left(op::Quotient, x, b) = op(x.value, b)
with_dual_right(op::Quotient, a, y) = op(a, y.value)
with_duals(op::Quotient, x, y) = op(x.value, y.value)
Base.round_to_integer(x::Dual, mode::RoundingMode) = round_to_integer(x.value, mode)

# Comparisons. At equal values the slopes decide, as if the number had moved a little along them.
const Comparison = Union{typeof(==),typeof(<),typeof(<=)}

function compared(op, a, b, da, db)
    on_tie = op === (<=) ? (da < db) | (da == db) : op(da, db)
    return ifelse(a == b, on_tie, op(a, b))
end

no_slopes(x) = map(zero, deciding(x))
with_dual_left(op::Comparison, x, b) = compared(op, x.value, b, deciding(x), no_slopes(x))
with_dual_right(op::Comparison, a, y) = compared(op, a, y.value, no_slopes(y), deciding(y))
with_duals(op::Comparison, x, y) = compared(op, x.value, y.value, deciding(x), deciding(y))
Base.:(==)(x::Dual, y::Dual) = promoted(==, x, y)
Base.:<(x::Dual, y::AbstractIrrational) = x.value < y
Base.:<(x::AbstractIrrational, y::Dual) = x < y.value
Base.isless(x::Dual, y::Dual) = total_isless(x, y)
Base.isequal(x::Dual, y::Dual) = total_isequal(x, y)

Base.signbit(x::Dual) = signbit(x.value)
Base.isnan(x::Dual) = isnan(x.value)
Base.isinf(x::Dual) = isinf(x.value)
Base.isfinite(x::Dual) = isfinite(x.value)
Base.isinteger(x::Dual) = isinteger(x.value)
Base.iseven(x::Dual) = iseven(x.value)
Base.isodd(x::Dual) = isodd(x.value)

function Base.ifelse(condition::Bool, x::D, y::D) where {D<:Dual}
    pick(a, b) = ifelse(condition, a, b)
    return dual(tagtype(D), pick(x.value, y.value), map(pick, slopes_of(x), slopes_of(y)))
end

# At a tie these follow their first argument.
const Extremum = Union{typeof(max),typeof(min)}

with_dual_left(op::Extremum, x, b) = op(promote(x, b)...)
with_dual_right(op::Extremum, a, y) = op(promote(a, y)...)
with_duals(op::Extremum, x, y) = op(promote(x, y)...)
Base.max(x::D, y::D) where {D<:Dual} = ifelse(is_passed(max, x, y), y, x)
Base.min(x::D, y::D) where {D<:Dual} = ifelse(is_passed(min, x, y), y, x)
is_passed(op, x, y) = (a = innermost_value(x); !isequal(op(a, innermost_value(y)), a))
