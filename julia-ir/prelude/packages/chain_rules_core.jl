# Custom derivative rules, and what pairs a value with its cotangent.

export rrule, frule, rrule_via_ad, frule_via_ad, RuleConfig, HasReverseMode, NoReverseMode,
    HasForwardsMode, NoForwardsMode, AbstractTangent, AbstractZero, NoTangent, ZeroTangent, Tangent,
    AbstractThunk, Thunk, InplaceableThunk, unthunk, ProjectTo, canonicalize, add!!,
    ignore_derivatives

function rrule end
function frule end

abstract type RuleConfig{T} end
struct HasReverseMode end
struct NoReverseMode end
struct HasForwardsMode end
struct NoForwardsMode end

# Zygote gives it a method.
function rrule_via_ad end

abstract type AbstractTangent end
abstract type AbstractZero <: AbstractTangent end
struct NoTangent <: AbstractZero end
struct ZeroTangent <: AbstractZero end

Base.:+(::AbstractZero, x) = x
Base.:+(x, ::AbstractZero) = x
Base.:+(zero::AbstractZero, ::AbstractZero) = zero
Base.:-(zero::AbstractZero) = zero
Base.:*(zero::AbstractZero, _) = zero
Base.:*(_, zero::AbstractZero) = zero
Base.:*(zero::AbstractZero, ::AbstractZero) = zero
Base.iszero(::AbstractZero) = true

abstract type AbstractThunk <: AbstractTangent end
struct Thunk{F} <: AbstractThunk
    f::F
end
struct InplaceableThunk{F,T} <: AbstractThunk
    add!::F
    val::T
end
unthunk(x) = x
unthunk(thunk::InplaceableThunk) = unthunk(thunk.val)
unthunk(thunk::Thunk) = thunk.f()

struct Tangent{P,T} <: AbstractTangent
    backing::T
end
(::Type{Tangent{P}})(items...; fields...) where {P} =
    (backing = isempty(items) ? fields : items; Tangent{P,typeof(backing)}(backing))
Base.getindex(tangent::Tangent, key) = getfield(tangent, :backing)[key]
Base.length(tangent::Tangent) = length(getfield(tangent, :backing))
Base.assigned_items(tangent::Tangent) = Tuple(getfield(tangent, :backing))
Base.getproperty(tangent::Tangent, name::Symbol) = get(getfield(tangent, :backing), name, ZeroTangent())

# Gives a cotangent the kind of number, and the shape, of its value.
struct ProjectTo{T}
    value::T
end

function (project::ProjectTo)(given)
    value, dx = project.value, unthunk(given)
    value isa Union{Number,AbstractArray{<:Number}} && !(dx isa AbstractZero) || return dx
    eltype(value) === Bool && return NoTangent()
    numbers = float(eltype(value)).(eltype(value) <: Real ? real(dx) : dx)
    return value isa Number ? numbers : reshape(numbers, size(value))
end

ignore_derivatives(x) = Core.ignore(x)
ignore_derivatives(f::Function) = Core.ignored(f)

tangent_eltype(T) = T <: AbstractFloat ? T : Float64

# The real numbers and real arrays in `x`, each paired with its part of the cotangent `dx`.
function paired(x, dx)
    dx isa Union{Nothing,AbstractZero} && return ()
    dx isa AbstractThunk && return paired(x, unthunk(dx))
    dx isa Tangent && return paired(x, getfield(dx, :backing))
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

# What a differentiated call becomes when it has an `rrule`. `before` is a configuration, or empty.
function apply_rule(before, f, arguments...; keywords...)
    outcome = rrule(before..., f, arguments...; keywords...)
    outcome === nothing && return f(arguments...; keywords...)
    value, back = outcome
    return with_pullback(value, (f, arguments...), dy -> back(as_tangent(value, dy)))
end

# The same for a rule from a macro, whose pullback takes plain tuples, or is `nothing`.
function apply_declared_rule(_, f, arguments...; keywords...)
    value, back = declared_rule(f, arguments...; keywords...)
    return back === nothing ? Core.ignore(value) : with_pullback(value, (f, arguments...), back)
end

function as_tangent(value, dy)
    dy === nothing && return NoTangent()
    dy isa AnyTuple || return dy
    parts = map(as_tangent, Core.fields(value), Tuple(dy))
    backing = dy isa Tuple ? parts : NamedTuple{keys(dy)}(parts)
    return Tangent{typeof(value),typeof(backing)}(backing)
end

function with_pullback(value, arguments, back)
    pairs_for(dy) = unpaired(paired(arguments, back(dy)))
    value isa Union{HardwareFloat,Array{<:HardwareFloat}} && return Core.custom_rule(value, pairs_for)
    plain = Core.detach(value)
    floats = floats_in(plain)
    isempty(floats) && return plain
    # A rule has one real value, so all the floats become one column of the widest type.
    T = promote_type(map(x -> real(eltype(x)), floats)...)
    widened = map(x -> x isa Number ? x * one(T) : dense(promote_type(T, eltype(x)), x), floats)
    column = Core.custom_rule(in_every_lane(packed(widened), filter(is_float_part, arguments)),
        cotangent -> pairs_for(with_floats(plain, unpacked(cotangent, widened), true)[1]))
    return with_floats(plain, unpacked(column, widened), false)[1]
end

is_float_part(x) = x isa Union{Number,AbstractArray} && eltype(x) <: FloatNumber
has_no_floats(x) = x isa Union{Number,AbstractArray{<:Number}} || nfields(x) == 0 && !(x isa AbstractArray)

function floats_in(x)
    is_float_part(x) && return (x,)
    has_no_floats(x) && return ()
    x isa AbstractArray && return unsupported(
        string("a rule whose value holds a ", typeof(x)), "use a tuple, or one array")
    return fold_tuple((found, field) -> (found..., floats_in(field)...), (), Core.fields(x))
end

# `x`, or a cotangent for it, with the first of `parts` as its floats. Also gives the other parts.
function with_floats(x, parts, is_cotangent)
    if is_float_part(x)
        return x isa Number ? oftype(x, parts[1]) : dense(eltype(x), parts[1]), tail(parts)
    end
    has_no_floats(x) && return is_cotangent ? nothing : x, parts
    fields, rest = fold_tuple(((), parts), Core.fields(x)) do (done, left), field
        next = with_floats(field, left, is_cotangent)
        ((done..., next[1]), next[2])
    end
    x isa Tuple && return fields, rest
    return is_cotangent ? NamedTuple{fieldnames(typeof(x))}(fields) : Core.rebuild(x, fields), rest
end
