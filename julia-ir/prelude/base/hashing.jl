# Hashes. Values that are `isequal` have equal ones, but the numbers are not Julia's.

function mixed(bits::UInt, seed::UInt)
    x = (bits + seed) * 0x9e3779b97f4a7c15
    return (x ⊻ (x >> 32)) * 0xd6e8feb86659fd93 ⊻ (x >> 29)
end

hash(x) = hash(x, zero(UInt))

hash(x::Union{Bool,BitInteger}, seed::UInt) = mixed(Core.detach(x) % UInt, seed)

function hash(x::Rational, seed::UInt)
    isone(x.den) && return hash(x.num, seed)
    # A fraction of `BigInt`s converts more exactly than an equal one of `Int`s.
    num, den = Float64(x.num), Float64(x.den)
    return hash(isfinite(num) & isfinite(den) ? num / den : Float64(x), seed)
end

# Other equal numbers of different types are equal as `Float64`s too.
function hash(x::Real, seed::UInt)
    y = Float64(Core.detach(x))
    -0x1p63 <= y < 0x1p64 && y == trunc(y) &&
        return hash(y < 0 ? unsafe_trunc(Int, y) % UInt : unsafe_trunc(UInt, y), seed)
    return mixed(isnan(y) ? zero(UInt) : reinterpret(UInt, y), seed)
end

hash(z::Complex, seed::UInt) = iszero(z.im) ? hash(z.re, seed) : hash(z.re, hash(z.im, seed))
hash(items::Union{Tuple,NamedTuple,Pair,AbstractArray}, seed::UInt) =
    fold((total, x) -> hash(x, total), seed + one(UInt), items)

hash(text::String, seed::UInt) =
    fold((total, byte) -> mixed(UInt(byte), total), seed, Core.bytes(text))
hash(x::Union{Symbol,Type}, seed::UInt) = hash(Core.string(x), seed + one(UInt))
hash(f::Function, seed::UInt) = hash(nameof(typeof(f)), seed)

hash(x, seed::UInt) = Core.is_mutable(x) ? mixed(Core.address(x), seed) : hash(Core.fields(x), seed)

function objectid(x)
    Core.has_one_type(x) || return Core.call_on_each_type(objectid, x)
    if x isa Array || Core.is_mutable(x)
        Core.is_constant(Core.address(x)) &&
            unsupported("`objectid` of a mutable struct with no fields", "give it a field")
        # The product is one to one, so no two living objects have one number.
        return Core.address(x) * 0x9e3779b97f4a7c15
    end
    # The variables that a closure shares may change.
    x isa Function && !Core.has_user_type(x) && return hash(x)
    x isa EitherTuple && return fold((total, part) -> mixed(objectid(part), total), one(UInt), x)
    x isa HardwareFloat && return mixed(reinterpret(UInt, Float64(Core.detach(x))), hash(typeof(x)))
    x isa Union{Primitive,String,Symbol,Type} && return hash(x, hash(typeof(x)))
    return fold_tuple((total, part) -> mixed(objectid(part), total), hash(nameof(typeof(x))), Core.fields(x))
end
