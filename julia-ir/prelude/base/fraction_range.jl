# Ranges of fractions.

# `is_unit` says that it was written without a step.
struct FractionRange{T,is_unit} <: AbstractRange{T}
    start::T
    step::T
    length::Int
end

fractions_from(start::T, step, length, is_unit) where {T} =
    FractionRange{T,is_unit}(start, step, length)

function fractions_up_to(start, step, stop, is_unit)
    iszero(step) && zero_step_error()
    return fractions_from(start, step, max(fld(stop - start, step) + 1, 0), is_unit)
end

unit_range(start::T, stop::T) where {T<:Rational} = fractions_up_to(start, one(T), stop, true)
step_range(start::Exact, step::Exact, stop::Exact) =
    fractions_up_to(promote(start, step, stop)..., false)

size(r::FractionRange) = (r.length,)
first(r::FractionRange) = r.start
last(r::FractionRange) = at(r, r.length)
step(r::FractionRange) = r.step
at(r::FractionRange{T}, k) where {T} = T(r.start + (k - 1) * r.step)

printed(r::FractionRange{T,is_unit}) where {T,is_unit} =
    is_unit ? string(first(r), ":", last(r)) : string(first(r), ":", step(r), ":", last(r))

-(r::FractionRange) = fractions_from(-r.start, -r.step, r.length, false)
reverse(r::FractionRange) = fractions_from(last(r), -r.step, r.length, false)

function getindex(r::FractionRange{T,is_unit}, s::OrdinalRange{<:BitInteger}) where {T,is_unit}
    checkbounds(r, s)
    stays_unit = is_unit && s isa AbstractUnitRange
    return fractions_from(at(r, first(s)), r.step * step(s), length(s), stays_unit)
end
