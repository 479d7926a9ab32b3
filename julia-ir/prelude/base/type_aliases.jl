# Other names for types, and what packages ask about types.

public add_with_overflow, Callable, Checked, checked_cld, checked_div, checked_fld, checked_mod,
    checked_pow, checked_rem, DEFAULT_STABLE, DEFAULT_UNSTABLE, depwarn, Fix, has_offset_axes, IEEEFloat,
    mul_with_overflow, promote_eltype, promote_typeof, Sort, sub_with_overflow

const Broadcast = Base
const Callable = Union{Function,Type}
const IEEEFloat = Union{Float16,Float32,Float64}

# As on 64-bit Linux and macOS.
const Cchar = Int8
const Cuchar = UInt8
const Cshort = Int16
const Cushort = UInt16
const Cint = Int32
const Cuint = UInt32
const Clong = Int64
const Culong = UInt64
const Clonglong = Int64
const Culonglong = UInt64
const Cptrdiff_t = Int64
const Csize_t = UInt64
const Cssize_t = Int64
const Cfloat = Float32
const Cdouble = Float64
const Cvoid = Nothing

promote_typeof(values...) = promote_type(map(typeof, values)...)
promote_eltype(collections...) = promote_type(map(eltype, collections)...)
has_offset_axes(arrays...) = (foreach(A -> A isa AbstractArray && check_axes(A), arrays); false)

function isbitstype(T::Type)
    isconcretetype(T) && !(T <: Union{Array,String,Symbol}) || return false
    T <: Union{Primitive,Char,Nothing} && return true
    T <: Union{Complex,Rational,AnyTuple,Pair,CartesianIndex} ||
        unsupported(string("`isbitstype` of ", T), "ask `isbits` about a value")
    return all_of(isbitstype, fieldtypes(T))
end
