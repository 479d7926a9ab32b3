# Hashes. Values that are `isequal` have equal ones, but the numbers are not Julia's.

function mixed(bits::UInt, seed::UInt)
    x = (bits + seed) * 0x9e3779b97f4a7c15
    return (x ⊻ (x >> 32)) * 0xd6e8feb86659fd93 ⊻ (x >> 29)
end

hash(x) = hash(x, zero(UInt))

# Equal numbers of different types are equal as `Float64`s too. Adding zero joins the two zeros.
hash(x::Real, seed::UInt) =
    mixed(isnan(x) ? zero(UInt) : reinterpret(UInt, Float64(Core.detach(x)) + 0.0), seed)
hash(z::Complex, seed::UInt) = iszero(z.im) ? hash(z.re, seed) : hash(z.re, hash(z.im, seed))
hash(items::Union{Tuple,NamedTuple,Pair,AbstractArray}, seed::UInt) =
    fold((total, x) -> hash(x, total), seed + one(UInt), items)

hash(text::String, seed::UInt) =
    fold((total, byte) -> mixed(UInt(byte), total), seed, Core.bytes(text))
hash(x::Union{Symbol,Type,Function}, seed::UInt) = hash(Core.string(x), seed + one(UInt))

# A mutable struct equals only itself, whatever happens to its fields.
hash(x, seed::UInt) = Core.is_mutable(x) ? seed : hash(Core.fields(x), seed)
