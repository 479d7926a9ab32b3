# Dual numbers: a value, and its slopes along some directions. A tag says whose directions they are.

using LinearAlgebra
import DiffResults
import SpecialFunctions
import Zygote

export DiffResults
public Dual, Partials, Tag, value, partials, npartials, valtype, tagtype

struct Partials{N,V} <: AbstractArray{V,1}
    values::NTuple{N,V}
end

struct Dual{T,V,N} <: Real
    value::V
    partials::Partials{N,V}
    Dual{T,V,N}(value::V, partials::Partials{N,V}) where {T,V,N} = new{T,V,N}(value, partials)
end

Base.size(::Partials{N}) where {N} = (N,)
Base.at(p::Partials, k) = nth(p.values, k)
Base.zero(p::Partials) = Partials(map(zero, p.values))
Base.:-(p::Partials) = Partials(map(-, p.values))
Base.:+(p::Partials, q::Partials) = Partials(map(+, p.values, q.values))
Base.:-(p::Partials, q::Partials) = Partials(map(-, p.values, q.values))
Base.:*(x::Real, p::Partials) = Partials(map(d -> x * d, p.values))
Base.:*(p::Partials, x::Real) = x * p
Base.:/(p::Partials, x::Real) = Partials(map(d -> d / x, p.values))

# Making them.

function dual(T, x, slopes::Tuple)
    V = promote_type(typeof(x), map(typeof, slopes)...)
    return dual_of(T, V, x, slopes)
end

function dual_of(T, V, x, slopes)
    N = length(slopes)
    return Dual{T,V,N}(convert(V, x), Partials{N,V}(map(d -> convert(V, d), slopes)))
end

slopes_given(slopes::Real...) = slopes
slopes_given(slopes::Tuple) = slopes
slopes_given(p::Partials) = p.values
Dual(x::Real, slopes...) = dual(Nothing, x, slopes_given(slopes...))
(::Type{Dual{T}})(x::Real, slopes...) where {T} = dual(T, x, slopes_given(slopes...))
(::Type{Dual{T,V}})(x::Real, slopes...) where {T,V} = dual_of(T, V, x, slopes_given(slopes...))

function (::Type{Dual{T,V,N}})(x::Real) where {T,V,N}
    return dual_of(T, V, value_under(T, x), ntuple(k -> slope_under(T, x, k), N))
end

# Reading them.

value(x) = x isa Dual ? x.value : x
value(::Type{T}, x) where {T} = value_under(T, x)
partials(x) = x isa Dual ? x.partials : Partials{0,typeof(x)}(())
partials(x, k::Integer, more::Integer...) =
    (d = x isa Dual ? x.partials.values[k] : zero(x); isempty(more) ? d : partials(d, more...))
partials(::Type{T}, x, k::Integer) where {T} = slope_under(T, x, k)
npartials(x::Dual) = npartials(typeof(x))
npartials(::Type{Dual{T,V,N}}) where {T,V,N} = N
tagtype(x) = tagtype(typeof(x))
tagtype(::Type) = Nothing
tagtype(::Type{Dual{T,V,N}}) where {T,V,N} = T
valtype(x) = valtype(typeof(x))
valtype(T::Type) = T
valtype(::Type{Dual{T,V,N}}) where {T,V,N} = V
slopes_of(x::Dual) = x.partials.values
innermost_value(x) = x isa Dual ? innermost_value(x.value) : x
Base.printed(x::Dual{T}) where {T} =
    string("Dual{", T, "}(", listed((x.value, slopes_of(x)...); separator=","), ")")

# The parts that belong to the tag `T`, however deep it lies.
value_under(T, x) = x
value_under(T, x::Dual) = tagtype(x) === T ? x.value : each_part(y -> value_under(T, y), x)
slope_under(T, x, k) = zero(x)

function slope_under(T, x::Dual, k)
    return tagtype(x) === T ? slopes_of(x)[k] : each_part(y -> slope_under(T, y, k), x)
end

each_part(f, x::Dual{T}) where {T} = dual(T, f(x.value), map(f, slopes_of(x)))

# Tags. One that is made inside the derivative of another has a higher level, and wraps it.

abstract type Leveled{L} end
struct Tag{F,V,L} <: Leveled{L} end

# The tag of one lane of a gradient. The first slope is along the lane's own axis. The second is
# along one slanted direction for all lanes, and settles ties, so that they take the same branches.
struct Sweep{F,V,L} <: Leveled{L} end

Tag(f, ::Type{V}) where {V} = Tag{typeof(f),V,next_level(f, V)}()
next_level(f, V) = 1 + max(level_within(f, Val(12)), level_of(V))
level_of(T) = 0
level_of(::Type{<:Leveled{L}}) where {L} = L
level_of(::Type{Dual{T,V,N}}) where {T,V,N} = max(level_of(T), level_of(V))

# The highest level among the numbers that `x` holds, up to `reach` fields away. Nothing is read.
function level_within(x, reach)
    marks = Core.result_type(x -> Core.call_on_each_type(level_mark, x, reach), x)
    return marks === Union{} ? 0 : maximum(map(M -> unwrapped(M()), Core.union_members(marks)))
end

function level_mark(x, ::Val{reach}) where {reach}
    x isa Dual && return Val(level_of(typeof(x)))
    (reach == 0 || x isa Union{Primitive,Type,String,Symbol,Array{<:Primitive}}) && return Val(0)
    parts = x isa Array ? (nth(x, 1),) : Core.fields(x)
    return Val(fold_tuple(max, 0, map(part -> level_within(part, Val(reach - 1)), parts)))
end

# Which of two tags wraps the other.
function outer_tag(T, S)
    (T === S || level_of(T) > level_of(S)) && return T
    level_of(S) > level_of(T) && return S
    return unsupported(string("mixing dual numbers with the tags ", T, " and ", S),
        "let the inner function capture the outer number, or take it as an argument")
end

# The slopes that comparisons look at.
deciding(x::Dual{T}) where {T} = T isa Type && T <: Sweep ? (last(slopes_of(x)),) : slopes_of(x)
has_no_slope(x::Dual) = all_of(iszero, deciding(x))

# Conversion.

Base.promote_rule(::Type{Dual{T,V,N}}, ::Type{R}) where {T,V,N,R<:Real} =
    Dual{T,promote_type(V, R),N}
Base.promote_rule(::Type{R}, ::Type{Dual{T,V,N}}) where {R<:AbstractIrrational,T,V,N} = Union{}

function Base.promote_rule(::Type{Dual{T,V,N}}, ::Type{Dual{S,W,M}}) where {T,V,N,S,W,M}
    T === S && return Dual{T,promote_type(V, W),max(N, M)}
    outer_tag(T, S) === T && return Dual{T,promote_type(V, Dual{S,W,M}),N}
    return Dual{S,promote_type(W, Dual{T,V,N}),M}
end

function (::Type{F})(x::Dual) where {F<:HardwareFloat}
    return Core.refuse(string("MethodError: a `Dual` cannot become a ", F, ", which has no slope"),
        "write the function for any `Real`, and make its arrays with `zeros(eltype(x), n)`")
end

(::Type{I})(x::Dual) where {I<:BitInteger} =
    has_no_slope(x) ? I(x.value) : throw(InexactError(:convert, I, innermost_value(x)))
Base.float(x::Dual) = each_part(float, x)
Base.float(::Type{Dual{T,V,N}}) where {T,V,N} = Dual{T,float(V),N}
Base.eps(x::Dual) = eps(x.value)
Base.eps(::Type{D}) where {D<:Dual} = eps(valtype(D))
Base.precision(::Type{D}) where {D<:Dual} = precision(valtype(D))
Base.floatmin(::Type{D}) where {D<:Dual} = D(floatmin(valtype(D)))
Base.floatmax(::Type{D}) where {D<:Dual} = D(floatmax(valtype(D)))
Base.typemin(::Type{D}) where {D<:Dual} = D(typemin(valtype(D)))
Base.typemax(::Type{D}) where {D<:Dual} = D(typemax(valtype(D)))
Base.default_tolerance(::Type{D}) where {D<:Dual} = default_tolerance(valtype(D))
Base.hash(x::Dual, seed::UInt) = hash(x.value, seed)
