# `missing`: a value that is not known, and so makes unknown whatever is computed from it.

struct Missing end
const missing = Missing()

struct MissingException <: Exception
    msg::String
end

ismissing(x) = x === missing
printed(::Missing) = "missing"
entry_result(::Missing) = nothing

coalesce() = missing
coalesce(x, rest...) = x
coalesce(::Missing, rest...) = coalesce(rest...)

# Types.

may_be_missing(T) = Missing <: T && T !== Any
nonmissingtype(T::Type) = Union{filter(S -> S !== Missing, Core.union_members(T))...}
promote_with_missing(T, S) = Union{Missing,promote_type(nonmissingtype(T), nonmissingtype(S))}

convert(::Type{Union{Missing,T}}, x::Number) where {T<:Number} = convert(T, x)
zero(::Type{Union{Missing,T}}) where {T<:Number} = zero(T)
one(::Type{Union{Missing,T}}) where {T<:Number} = one(T)
float(::Type{Union{Missing,T}}) where {T<:Number} = Union{Missing,float(T)}
zero(::Union{Missing,Type{Missing}}) = missing
one(::Union{Missing,Type{Missing}}) = missing

# Comparison. Only `isequal` and `isless` always give an answer, and they put it last.

const MaybeNumber = Union{Missing,Number}

==(::Missing, _) = missing
==(_, ::Missing) = missing
==(::Missing, ::Missing) = missing
<(::Missing, _) = missing
<(_, ::Missing) = missing
<(::Missing, ::Missing) = missing
isequal(::Missing, _) = false
isequal(_, ::Missing) = false
isequal(::Missing, ::Missing) = true
isless(::Missing, _) = false
isless(_, ::Missing) = true
isless(::Missing, ::Missing) = false
max(::Missing, _) = missing
max(_, ::Missing) = missing
max(::Missing, ::Missing) = missing
min(::Missing, _) = missing
min(_, ::Missing) = missing
min(::Missing, ::Missing) = missing
isapprox(::Missing, ::MaybeNumber; keywords...) = missing
isapprox(::Number, ::Missing; keywords...) = missing

# Logic with three values.

!(::Missing) = missing
~(::Missing) = missing
(&)(::Missing, y::Union{Missing,Integer}) = y === false ? false : missing
(&)(x::Integer, ::Missing) = missing & x
|(::Missing, y::Union{Missing,Integer}) = y === true ? true : missing
|(x::Integer, ::Missing) = missing | x
xor(::Missing, ::Union{Missing,Integer}) = missing
xor(::Integer, ::Missing) = missing

# Arithmetic.

+(::Missing, ::MaybeNumber=0) = missing
+(::Number, ::Missing) = missing
-(::Missing, ::MaybeNumber=0) = missing
-(::Number, ::Missing) = missing
*(::Missing, ::Union{MaybeNumber,Textual}=1) = missing
*(::Union{Number,Textual}, ::Missing) = missing
/(::Missing, ::MaybeNumber) = missing
/(::Number, ::Missing) = missing
^(::Missing, ::MaybeNumber) = missing
^(::Number, ::Missing) = missing
div(::Missing, ::MaybeNumber) = missing
div(::Number, ::Missing) = missing
fld(::Missing, ::MaybeNumber) = missing
fld(::Number, ::Missing) = missing
cld(::Missing, ::MaybeNumber) = missing
cld(::Number, ::Missing) = missing
rem(::Missing, ::MaybeNumber) = missing
rem(::Number, ::Missing) = missing
mod(::Missing, ::MaybeNumber) = missing
mod(::Number, ::Missing) = missing
clamp(::Missing, low, high) = missing

round(::Missing, ::RoundingMode=RoundNearest; keywords...) = missing
round(T::Type, ::Missing, ::RoundingMode=RoundNearest) = Missing <: T ? missing :
    throw(MissingException(string("`missing` is no ", T, "; round to `Union{Missing,", T, "}`")))
floor(::Missing; keywords...) = missing
floor(T::Type, ::Missing) = round(T, missing)
ceil(::Missing; keywords...) = missing
ceil(T::Type, ::Missing) = round(T, missing)
trunc(::Missing; keywords...) = missing
trunc(T::Type, ::Missing) = round(T, missing)

function product_with_missing(A, B)
    left, right = as_columns(A), as_columns(B)
    T, inner = product_type(A, B), axes(left, 2)
    entry(i, j) = fold((total, k) -> total + at(left, i, k) * at(right, k, j), zero(T), inner)
    return Core.tabulate(entry, (size(A, 1), size(B, 2)), Union{Missing,T})
end

# Functions of one number.

abs(::Missing) = missing
abs2(::Missing) = missing
sign(::Missing) = missing
inv(::Missing) = missing
float(::Missing) = missing
complex(::Missing) = missing
real(::Missing) = missing
imag(::Missing) = missing
conj(::Missing) = missing
adjoint(::Missing) = missing
transpose(::Missing) = missing
exponent(::Missing) = missing
sqrt(::Missing) = missing
cbrt(::Missing) = missing
fourthroot(::Missing) = missing
exp(::Missing) = missing
exp2(::Missing) = missing
exp10(::Missing) = missing
expm1(::Missing) = missing
log(::Missing) = missing
log2(::Missing) = missing
log10(::Missing) = missing
log1p(::Missing) = missing
sin(::Missing) = missing
cos(::Missing) = missing
tan(::Missing) = missing
asin(::Missing) = missing
acos(::Missing) = missing
atan(::Missing) = missing
sinh(::Missing) = missing
cosh(::Missing) = missing
tanh(::Missing) = missing
asinh(::Missing) = missing
acosh(::Missing) = missing
atanh(::Missing) = missing
sinpi(::Missing) = missing
cospi(::Missing) = missing
tanpi(::Missing) = missing
sind(::Missing) = missing
cosd(::Missing) = missing
tand(::Missing) = missing
iszero(::Missing) = missing
isone(::Missing) = missing
isnan(::Missing) = missing
isinf(::Missing) = missing
isfinite(::Missing) = missing
isinteger(::Missing) = missing
isreal(::Missing) = missing
iseven(::Missing) = missing
isodd(::Missing) = missing
ispow2(::Missing) = missing
