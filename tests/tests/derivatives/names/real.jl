# Functions of real numbers.

const REALS = (0, -0.0, 1, -1, 0.5, -0.25, 2)
const UNIT = (0, -0.0, 1, -1, 0.5, -0.25)
const OUTER = (1, -1, 2, -3)
const DEGREES = (0, 30, 45, 90, -180, 270)
const PAIRS = ((0, 0), (1, 1), (-1, 1), (0, 1), (1, 0), (-1, 0), (0, -1), (2, 0.75), (-1, -1))
const QUOTIENTS = Base.tail(PAIRS)
const TRIPLES = ((0, 0, 0), (1, 0, 1), (0, -1, 1), (0, 2, 0), (2, 0.5, -1))

#? + - * muladd fma evalpoly by (x, y, z) -> (+x, -y, x + y, x - z, x * y * z,
#+ muladd(x, y, z), fma(x, y, z), evalpoly(x, (y, z, 2)), 2x, true * x) at TRIPLES
#? / \ by (x, y) -> (x / y, y \ x) at QUOTIENTS
#? inv abs2 at REALS
#? identity float real imag conj adjoint transpose copy oftype convert promote AbstractFloat
#+ deg2rad rad2deg ldexp by x -> (identity(x), float(x), real(x), imag(x), conj(x), adjoint(x),
#+ transpose(x), copy(x), oftype(1.0, x), convert(Float64, x), promote(x, 1), AbstractFloat(x),
#+ deg2rad(x), rad2deg(x), ldexp(x, 3)) at REALS
#? ^ by x -> (x^0, x^1, x^2, x^3, x^4, x^2.0, x^1.0, x^0.0, 2^x, ℯ^x) at REALS
#? ^ by x -> (x^-1, x^-2, x^-3, x^(1 // 2)) at REALS
#? ^ at ((1, 0), (1, 1), (2, 0), (2, -1), (1, 0.5), (0.5, 2))
#? ^ by p -> 0.0^p at (1, 2, 0.5)

#? sqrt √ cbrt ∛ fourthroot ∜ at REALS
#? exp exp2 exp10 expm1 by x -> (exp(x), exp2(x), exp10(x), expm1(x)) at REALS
#? log log2 log10 by x -> (log(x), log2(x), log10(x), log(3, x)) at (0, 1, 2, 10, 0.5)
#? log1p at REALS
#? hypot at PAIRS as (x, y) -> 0
#? hypot at TRIPLES as (x, y, z) -> 0

#? sin cos tan sec sincos by x -> (sin(x), cos(x), tan(x), sec(x), sincos(x)) at REALS
#? csc cot sinc cosc tanpi at REALS
#? sinpi cospi sincospi by x -> (sinpi(x), cospi(x), sincospi(x)) at REALS
#? sind cosd sincosd by x -> (sind(x), cosd(x), sincosd(x)) at DEGREES
#? tand secd by x -> (tand(x), secd(x)) at DEGREES
#? cscd cotd by x -> (cscd(x), cotd(x)) at DEGREES

#? asin acos asind acosd by x -> (asin(x), acos(x), asind(x), acosd(x)) at UNIT
#? asec acsc asecd acscd by x -> (asec(x), acsc(x), asecd(x), acscd(x)) at OUTER
#? atan atand by x -> (atan(x), atand(x)) at REALS
#? acot at REALS as x -> -atan(x)
#? acotd at REALS as x -> -atand(x)
#? atan by (y, x) -> atan(y, x) at PAIRS as (y, x) -> atan(y / x)
#? sinh cosh tanh sech asinh by x -> (sinh(x), cosh(x), tanh(x), sech(x), asinh(x)) at REALS
#? csch coth acosh atanh asech acsch acoth at REALS

# Corners and steps.

#? abs sign angle floor ceil trunc at REALS as x -> 0
#? round by x -> (round(x), round(x; digits=1), round(x, RoundUp)) at REALS as x -> 0
#? max at PAIRS as (x, y) -> y
#? min at PAIRS as (x, y) -> x
#? minmax at PAIRS as (x, y) -> (x, y)
#? clamp at ((0, 0, 1), (1, 0, 1), (0.5, 0, 1), (-1, 0, 1), (2, 0, 1)) as (x, low, high) -> x
#? copysign flipsign at ((0, 1), (1, 0), (2, -1), (1, 1)) as (x, y) -> x
#? ifelse by (x, y) -> ifelse(x < y, x * y, x + y) at PAIRS as (x, y) -> x + y
#? div ÷ fld cld fld1 at QUOTIENTS as (x, y) -> 0

#? rem % mod at ((0, 1), (0.5, 1), (-1, 0.75), (2, -0.75)) as (x, y) -> x
#? mod1 at ((0.5, 1), (-1, 0.75), (2, 0.75))
#? divrem fldmod at ((0.5, 1), (-1, 0.75), (2, 0.75))
#? fldmod1 by x -> fldmod1(x, 0.75) at (0.5, 1, 2)
#? modf at REALS as x -> (x, 0)
#? mod2pi at (0, 1, -1, 7, 100) as x -> x
#? rem2pi by x -> rem2pi(x, RoundNearest) at (0, 1, -1, 7, 100)
#? binomial by x -> binomial(x, 3) at REALS
#? nextpow prevpow by x -> F(x, 100) at (1.5, 3)

# These are made from bits, so a derivative through them is refused at expansion.
#- reinterpret nextfloat prevfloat significand frexp eps bswap

# Defined only for numbers narrower than the points.
#- widen widemul

# Integers, fractions and truth values.
#- ! != == < <= > >= ≠ ≤ ≥ ≈ ≉ cmp isapprox isequal isless iszero isone iseven isodd isfinite isinf
#- isnan isinteger isreal ispow2 issubnormal signbit & | ~ xor ⊻ nand ⊼ nor ⊽ << >> >>> bitreverse
#- bitrotate count_ones count_zeros leading_ones leading_zeros trailing_ones trailing_zeros gcd gcdx
#- lcm invmod powermod factorial isqrt nextprod digits digits! ndigits exponent signed unsigned
#- unsafe_trunc // Rational rationalize numerator denominator Bool Int UInt Integer Signed Unsigned

# Constants.
#- Inf Inf16 Inf32 Inf64 NaN NaN16 NaN32 NaN64 π pi ℯ im MathConstants Irrational AbstractIrrational
#- zero one oneunit typemin typemax floatmin floatmax maxintfloat precision sizeof RoundingMode
#- RoundDown RoundUp RoundToZero RoundFromZero RoundNearest RoundNearestTiesAway RoundNearestTiesUp
