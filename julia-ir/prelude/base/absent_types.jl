# Types that have no values here. A signature or a test of a type may still name them.

abstract type BigInt <: Signed end
abstract type Int128 <: Signed end
abstract type UInt128 <: Unsigned end
abstract type BigFloat <: AbstractFloat end
abstract type Missing end

BigInt(x...) = too_wide(BigInt)
Int128(x...) = too_wide(Int128)
UInt128(x...) = too_wide(UInt128)
BigFloat(x...; keywords...) = too_wide(BigFloat)
too_wide(T) = unsupported(string("`Base.", T, "`"), "use a number type of at most 64 bits")
