# Ranges of a named type, and one kind of range from another.

OneTo{T}(stop::Real) where {T} = OneTo(T(stop))
OneTo{T}(r::AbstractRange) where {T} = OneTo{T}(last(OneTo(r)))
OneTo(r::AbstractRange{<:Integer}) = isone(first(r)) & isone(step(r)) ? OneTo(last(r)) :
                                     argument_error("a `OneTo` counts 1, 2, 3, …, unlike ", r)

UnitRange{T}(start::Real, stop::Real) where {T<:Integer} = T(start):T(stop)
UnitRange{T}(r::AbstractUnitRange) where {T<:Integer} = UnitRange{T}(first(r), last(r), length(r))
UnitRange(r::AbstractUnitRange{T}) where {T} = UnitRange{T}(r)
AbstractUnitRange{T}(r::AbstractUnitRange) where {T} = r isa OneTo ? OneTo{T}(r) : UnitRange{T}(r)

StepRange{T,S}(start::Real, step::Real, stop::Real) where {T<:Integer,S<:Integer} =
    StepRange{T,S}(T(start):S(step):T(stop))
StepRange{T,S}(r::AbstractRange) where {T<:Integer,S<:Integer} =
    iszero(step(r)) ? zero_step_error() : StepRange{T,S}(first(r), step(r), last(r), length(r))
StepRange(r::OrdinalRange{T,S}) where {T,S} = StepRange{T,S}(r)
StepRange(::AbstractFloat, step::Real, stop::Real) =
    argument_error("a `StepRange` cannot hold floats; write `start:step:stop`")
OrdinalRange{T,S}(r::OrdinalRange) where {T,S} =
    r isa AbstractUnitRange && T === S ? AbstractUnitRange{T}(r) : StepRange{T,S}(r)

StepRangeLen(r::AbstractRange) =
    r isa StepRangeLen ? r : StepRangeLen(first(r), step(r), length(r))
StepRangeLen{T}(r::AbstractRange) where {T<:HardwareFloat} = r isa StepRangeLen ?
    StepRangeLen{T}(Core.fields(r)...) : counted_range(T(first(r)), T(step(r)), length(r))
StepRangeLen{T}(start::Real, step::Real, length::Integer, offset::Integer...) where {T} =
    StepRangeLen(T(start), T(step), length, offset...)

# `anchor` is the element at `offset`.
function StepRangeLen(anchor::Real, step::Real, length::Integer, offset::Integer)
    1 <= offset <= max(length, 1) || argument_error("the offset ", offset, " is outside the range")
    start, count = anchor + zero(step), checked_range_length(length)
    start isa HardwareFloat ||
        return StepRangeLen(oftype(start, start - (offset - 1) * step), step, length)
    T = typeof(start)
    return spaced_range(T, Float64(start), Float64(step), 1.0, Int(offset), count, false)
end

LinRange{T}(r::AbstractRange) where {T} = LinRange{T}(first(r), last(r), length(r))
LinRange(r::AbstractRange{T}) where {T} = LinRange{T}(r)

convert(::Type{R}, r::AbstractRange) where {R<:AbstractRange} = r isa R ? r : R(r)

step_type(::Type{<:OrdinalRange{T,S}}) where {T,S} = S

function promote_rule(::Type{A}, ::Type{B}) where {A<:AbstractRange,B<:AbstractRange}
    all_of(R -> R <: Union{AbstractUnitRange,StepRange,FloatRange}, (A, B)) || return Union{}
    T = promote_type(eltype(A), eltype(B))
    has(Kind) = A <: Kind || B <: Kind
    has(StepRangeLen) && return T <: HardwareFloat ? StepRangeLen{T} : Union{}
    has(LinRange) && return LinRange{T}
    has(StepRange) && return StepRange{T,promote_type(step_type(A), step_type(B))}
    return A <: OneTo && B <: OneTo ? OneTo{T} : UnitRange{T}
end

float(r::OrdinalRange) = literal_range(float(first(r)), step(r), length(r))
