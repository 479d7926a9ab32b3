# Custom derivative rules, and what pairs a value with its cotangent.

export rrule, frule, rrule_via_ad, frule_via_ad, RuleConfig, HasReverseMode, NoReverseMode,
    HasForwardsMode, NoForwardsMode, AbstractTangent, AbstractZero, NoTangent, ZeroTangent, Tangent,
    AbstractThunk, Thunk, InplaceableThunk, unthunk, ProjectTo, canonicalize, add!!,
    ignore_derivatives

function rrule end
function frule end

abstract type RuleConfig{T} end
struct HasReverseMode end

abstract type AbstractTangent end
abstract type AbstractZero <: AbstractTangent end
struct NoTangent <: AbstractZero end
struct ZeroTangent <: AbstractZero end

abstract type AbstractThunk <: AbstractTangent end
struct Thunk{F} <: AbstractThunk
    f::F
end
unthunk(x) = x
unthunk(thunk::Thunk) = thunk.f()

struct Tangent{P,T} <: AbstractTangent
    backing::T
end
(::Type{Tangent{P}})(items...; fields...) where {P} =
    (backing = isempty(items) ? fields : items; Tangent{P,typeof(backing)}(backing))

ignore_derivatives(x) = Core.ignore(x)
ignore_derivatives(f::Function) = Core.ignored(f)

tangent_eltype(T) = T <: AbstractFloat ? T : Float64

# The real numbers and real arrays in `x`, each paired with its part of the cotangent `dx`.
function paired(x, dx)
    dx isa Union{Nothing,AbstractZero} && return ()
    dx isa Thunk && return paired(x, unthunk(dx))
    dx isa Tangent && return paired(x, dx.backing)
    x isa Union{Bool,AbstractArray{Bool}} && return ()
    x isa Number && dx isa Number && return paired_numbers(x, dx)
    x isa AbstractArray && dx isa AbstractArray && return paired_arrays(dense(x), dx)
    joined(parts) = fold_tuple((all, part) -> (all..., part...), (), parts)
    if dx isa NamedTuple && all_of(name -> hasfield(typeof(x), name), keys(dx))
        return joined(map(name -> paired(getfield(x, name), dx[name]), keys(dx)))
    end
    x isa Tuple && dx isa Tuple && length(x) == length(dx) && return joined(map(paired, x, dx))
    return Core.refuse(
        string("a ", typeof(dx), " cannot be the cotangent of a ", typeof(x)),
        "give a number for a number, an array for an array, and a named tuple for a struct")
end

function paired_numbers(x, dx)
    x isa Complex && return (paired(real(x), real(dx))..., paired(imag(x), imag(dx))...)
    x isa Primitive || return paired(float(x), dx)
    return ((x, convert(tangent_eltype(typeof(x)), real(dx))),)
end

function paired_arrays(x::Array{T}, dx) where {T}
    all_of(d -> size(x, d) == size(dx, d), ntuple(identity, max(ndims(x), ndims(dx)))) ||
        dimension_mismatch("a value of size ", size(x), " has a cotangent of size ", size(dx))
    given = Core.reshape(dense(dx), size(x))
    T <: Primitive && return ((x, dense(tangent_eltype(T), map(real, given))),)
    T <: Complex && return (paired(map(real, x), map(real, given))...,
                            paired(map(imag, x), map(imag, given))...)
    T <: AbstractArray && return paired(stack(x), stack(given))
    return unsupported(string("a cotangent for an array of ", T), "use one array for each field")
end

unpaired(pairs) = (map(first, pairs), map(last, pairs))

# What a differentiated call becomes when it has an `rrule`.
function apply_rule(f, arguments...; keywords...)
    outcome = rrule(f, arguments...; keywords...)
    outcome === nothing && return f(arguments...; keywords...)
    value, back = outcome
    value isa Union{Bool,Nothing,AbstractArray{Bool}} && return value
    value isa Union{HardwareFloat,Array{<:HardwareFloat}} || return unsupported(
        string("an `rrule` whose value is a ", typeof(value)),
        "give a float, or an `Array` of floats")
    return Core.custom_rule(value, dy -> unpaired(paired((f, arguments...), back(dy))))
end
