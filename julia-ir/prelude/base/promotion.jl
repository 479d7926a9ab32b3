# Promotion and conversion between number types.

const BitSigned = Union{Int8,Int16,Int32,Int64}
const BitUnsigned = Union{UInt8,UInt16,UInt32,UInt64}
const BitInteger = Union{BitSigned,BitUnsigned}
const HalfFloat = Union{Float16,BFloat16}
const FullFloat = Union{Float32,Float64}
const HardwareFloat = Union{Float16,BFloat16,Float32,Float64}
# What XLA computes with.
const Primitive = Union{Bool,BitInteger,HardwareFloat}

# A union of several is a subtype of `Primitive` too.
is_primitive(T) = T <: Primitive && isconcretetype(T)

sizeof(::Type{<:Union{Bool,Int8,UInt8}}) = 1
sizeof(::Type{<:Union{Int16,UInt16,Float16,BFloat16}}) = 2
sizeof(::Type{<:Union{Int32,UInt32,Float32}}) = 4
sizeof(::Type{<:Union{Int64,UInt64,Float64}}) = 8
sizeof(x::Number) = sizeof(typeof(x))
bit_count(::Type{T}) where {T} = Core.multiply(sizeof(T), 8)

promote_type() = Union{}
promote_type(T) = T
promote_type(T, S, U, rest...) = promote_type(promote_type(T, S), U, rest...)

function promote_type(T::Type, S::Type)
    (T === S || S === Union{}) && return T
    T === Union{} && return S
    is_primitive(T) && is_primitive(S) && return promote_primitives(T, S)
    agreed = promote_type(promote_rule(T, S), promote_rule(S, T))
    return agreed === Union{} ? typejoin(T, S) : agreed
end

promote_rule(T::Type, S::Type) = may_be_missing(T) ? promote_with_missing(T, S) : Union{}
promote_rule(::Type{Nothing}, T::Type) = Union{Nothing,T}

function typejoin(T::Type, S::Type)
    S <: T && return T
    T <: S && return S
    shared = Core.shared_parameters(T, S)
    return shared === nothing ? typejoin(supertype(T), S) : shared
end

function promote_primitives(T, S)
    T === Bool && return S
    S === Bool && return T
    (T <: AbstractFloat) === (S <: AbstractFloat) || return T <: AbstractFloat ? T : S
    sizeof(T) === sizeof(S) || return Core.less(sizeof(T), sizeof(S)) ? S : T
    return T <: AbstractFloat ? Float32 : T <: Unsigned ? T : S
end

promote(x, y) = (T = promote_type(typeof(x), typeof(y)); (convert(T, x), convert(T, y)))
promote(xs...) = (T = promote_type(map(typeof, xs)...); map(x -> convert(T, x), xs))

function promoted(op, x, y)
    a, b = promote(x, y)
    typeof(a) === typeof(x) && typeof(b) === typeof(y) && return no_method(op, x, y)
    return op(a, b)
end

convert(::Type{T}, x::Number) where {T<:Number} = x isa T ? x : T(x)
convert(::Type{Union{Nothing,T}}, x::Number) where {T<:Number} = convert(T, x)
convert(::Type{Nothing}, x::Number) = error("a number cannot be stored where only `nothing` can")

(::Type{T})(x::Primitive) where {T<:HardwareFloat} = Core.convert(T, x)
(::Type{T})(x::Bool) where {T<:BitInteger} = Core.convert(T, x)
Bool(x::Bool) = x
Bool(x::Real) = (iszero(x) | isone(x)) ? isone(x) : throw(InexactError(:Bool, Bool, x))
Integer(x::Real) = x isa Integer ? x : Int(x)
Signed(x::Real) = x isa Integer ? signed(typeof(x))(x) : Int(x)
Unsigned(x::Real) = x isa Integer ? unsigned(typeof(x))(x) : UInt(x)
AbstractFloat(x::Real) = x isa AbstractFloat ? x : Float64(x)
Real(x::Real) = x
Number(x::Number) = x

function (::Type{T})(x::S) where {T<:BitInteger,S<:BitInteger}
    T === S && return x
    y = Core.convert(T, x)
    is_wider = sizeof(T) > sizeof(S)
    is_wider && (T <: Signed || S <: Unsigned) && return y
    fits = (Core.convert(S, y) == x) & ((y < zero(T)) == (x < zero(S)))
    return fits ? y : throw(InexactError(:convert, T, x))
end

function (::Type{T})(x::HardwareFloat) where {T<:BitInteger}
    wide = x isa Float64 ? x : Float32(x)
    limit = 2 * oftype(wide, (typemax(T) >> 1) + one(T))
    fits = (oftype(wide, typemin(T)) <= wide) & (wide < limit) & (floor(wide) == wide)
    return fits ? Core.convert(T, wide) : throw(InexactError(:convert, T, x))
end

unsafe_trunc(::Type{T}, x::Primitive) where {T<:BitInteger} = Core.convert(T, x)

function reinterpret(::Type{T}, x::Primitive) where {T<:Primitive}
    sizeof(T) == sizeof(x) || error(typeof(x), " and ", T, " differ in width")
    return T === Bool ? isodd(x) : x isa Bool ? T(x) : Core.bitcast(T, x)
end

by_size(T, types) = sizeof(T) == 8 ? types[4] : sizeof(T) == 4 ? types[3] : types[sizeof(T)]
signed(::Type{T}) where {T<:Primitive} = T === Bool ? Int : by_size(T, (Int8, Int16, Int32, Int64))
unsigned(::Type{T}) where {T<:Primitive} =
    T === Bool ? UInt : by_size(T, (UInt8, UInt16, UInt32, UInt64))
signed(x::Integer) = x % signed(typeof(x))
unsigned(x::Integer) = x % unsigned(typeof(x))

float(x::Number) = AbstractFloat(x)
float(::Type{T}) where {T<:Number} = typeof(float(zero(T)))

widen(x::Number) = convert(widen(typeof(x)), x)
widen(::Type{T}) where {T<:Union{Int8,Int16,Int32}} = by_size(T, (Int16, Int32, Int64))
widen(::Type{T}) where {T<:Union{UInt8,UInt16,UInt32}} = by_size(T, (UInt16, UInt32, UInt64))
widen(::Type{T}) where {T<:Union{Float16,Float32}} = T === Float16 ? Float32 : Float64
