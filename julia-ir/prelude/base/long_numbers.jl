# The number types of more than 64 bits, and the ways in to their arithmetic.
#
# Every program reads all methods of `+` and `<`. So these types have none of their own there, and are
# reached through `promoted`.

struct Int128 <: Signed
    high::Int64
    low::UInt64
    Int128(x::Real) = to_wide(Int128, x)
end

struct UInt128 <: Unsigned
    high::UInt64
    low::UInt64
    UInt128(x::Real) = to_wide(UInt128, x)
end

# The words are flags, a binary exponent and limbs, as `lowering/native/src/big` describes them.
struct BigInt <: Signed
    words::Vector{UInt64}
    BigInt(x::Real) = to_big_integer(x)
end

struct BigFloat <: AbstractFloat
    words::Vector{UInt64}
    precision::Int
    BigFloat(x::Union{Real,AbstractString}, modes...; keywords...) =
        to_big_float(x, modes...; keywords...)
end

const WideInteger = Union{Int128,UInt128}
const LongInteger = Union{WideInteger,BigInt}
const BigNumber = Union{BigInt,BigFloat}
const LongNumber = Union{WideInteger,BigNumber}
# Those whose `float` is a `BigFloat`.
const BigReal = Union{BigNumber,Rational{BigInt}}
# The integers that wrap round.
const FixedSigned = Union{BitSigned,Int128}
const FixedUnsigned = Union{BitUnsigned,UInt128}
const FixedInteger = Union{FixedSigned,FixedUnsigned}

promote_rule(::Type{T}, ::Type{S}) where {T<:LongNumber,S<:Union{Primitive,LongNumber}} =
    promote_long(T, S)

function promote_long(T, S)
    T <: BigNumber || S <: BigNumber || return promote_primitives(T, S)
    return T <: Integer && S <: Integer ? BigInt : BigFloat
end

promoted(op, x::LongNumber, y::Union{Primitive,LongNumber}) = long_operation(op, x, y)
promoted(op, x::Primitive, y::LongNumber) = long_operation(op, x, y)

function long_operation(op, x, y)
    has_big(x, y) || return has_float(x, y) ? op(promote(x, y)...) : wide_operation(op, x, y)
    return has_float(x, y) ? big_float_operation(op, x, y) : big_integer_operation(op, x, y)
end

has_big(x, y) = x isa BigNumber || y isa BigNumber
in_common_type(op, x, y) = typeof(x) === typeof(y) ? no_method(op, x, y) : op(promote(x, y)...)

-(x::LongNumber) = negated(x)
(::Type{T})(x::Union{LongNumber,Rational{BigInt}}) where {T<:Arithmetic} = shortened(T, x)

# `T(x)` for a type of at most 64 bits.
function shortened(::Type{T}, x::LongInteger) where {T<:BitInteger}
    y = x % T
    return x == y ? y : throw(InexactError(:convert, T, x))
end

widen(::Type{T}) where {T<:Union{Int64,UInt64}} = T === Int64 ? Int128 : UInt128
widen(::Type{T}) where {T<:Union{Float64,LongNumber}} = big(T)
widemul(x::Bool, y::Number) = x * y
widemul(x::Number, y::Bool) = x * y
widemul(x::Bool, y::Bool) = x * y
widemul(x::Signed, y::Unsigned) = widen(x) * signed(widen(y))
widemul(x::Unsigned, y::Signed) = widemul(y, x)

big(x::Number) = convert(big(typeof(x)), x)
big(::Type{<:Integer}) = BigInt
big(::Type{<:Union{AbstractFloat,AbstractIrrational}}) = BigFloat
big(::Type{<:Rational}) = Rational{BigInt}
big(::Type{Complex{T}}) where {T} = Complex{big(T)}

entry_result(x::BigNumber) = unsupported(string("returning a ", typeof(x), " to Rust"),
    x isa Integer ? "return `string(x)`, or `Int(x)` if it fits" :
    "return `Float64(x)`, or `string(x)` for all its digits")

# Equal numbers hash alike, so one that a shorter type holds is hashed as that.
function hash(x::LongInteger, seed::UInt)
    typemin(Int) <= x <= typemax(UInt) && return hash(x % UInt, seed)
    nearest = Float64(x)
    x == nearest && return hash(nearest, seed)
    return fold((total, limb) -> mixed(limb, total), seed + signbit(x), magnitude_limbs(x))
end

hash(x::BigFloat, seed::UInt) = isinteger(x) ? hash(BigInt(x), seed) : hash(Float64(x), seed)

# Fractions.

shortened(::Type{T}, x::Rational) where {T} =
    T <: AbstractFloat ? T(BigFloat(x)) : T(whole_numerator(T, x))
whole_numerator(T, x) = isinteger(x) ? x.num : throw(InexactError(:convert, T, x))

has_long_parts(x) = x isa Rational && x.num isa LongInteger

function is_long_fraction_below(x, y)
    has_big(x.num, y.num) && return x.num * y.den < y.num * x.den
    left, right = full_product(x.num, y.den), full_product(y.num, x.den)
    return signbit(x) ? right < left : left < right
end

function compare_long_fraction(op, x, y)
    isfinite(x) & isfinite(y) || return op(isfinite(x) ? 0.0 : Float64(x), isfinite(y) ? 0.0 : y)
    exact_bits = precision(y) + bit_length(big(x.den))
    return op(x.num, rounded_big(:float_multiply, exact_bits, 0, y, x.den))
end

function exact_fraction(x::AbstractFloat)
    isfinite(x) || return isnan(x) ? throw(InexactError(:convert, BigInt, x)) :
                          infinite_fraction(BigInt, x)
    exact = BigFloat(x; precision=precision(x))
    places = max(-lowest_exponent(exact), 0)
    return already_reduced(BigInt(with_exponent_raised(exact, places)), big(1) << places)
end

Rational(x::BigFloat) = exact_fraction(x)
stepped_term(times, newer::BigInt, older::BigInt) = (BigInt(times) * newer + older, true)
