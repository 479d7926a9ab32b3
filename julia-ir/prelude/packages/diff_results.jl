# Holders for a value and its derivatives, which ForwardDiff's `!` forms fill in one call.

public DiffResult, GradientResult, JacobianResult, HessianResult, value, derivative, gradient,
    jacobian, hessian

mutable struct DiffResult{V,D<:Tuple}
    value::V
    derivs::D
end

DiffResult(value, first::Union{Number,AbstractArray}, rest...) = DiffResult(value, (first, rest...))
GradientResult(x::AbstractArray) = DiffResult(zero(eltype(x)), zeros(eltype(x), size(x)))
JacobianResult(x::AbstractArray) = JacobianResult(x, x)
JacobianResult(y::AbstractArray, x::AbstractArray) =
    DiffResult(zeros(eltype(y), size(y)), zeros(eltype(y), length(y), length(x)))
HessianResult(x::AbstractArray) = DiffResult(zero(eltype(x)), zeros(eltype(x), size(x)),
    zeros(eltype(x), length(x), length(x)))

value(result::DiffResult) = result.value
derivative(result::DiffResult, ::Type{Val{order}}=Val{1}) where {order} = result.derivs[order]
gradient(result::DiffResult) = result.derivs[1]
jacobian(result::DiffResult) = result.derivs[1]
hessian(result::DiffResult) = result.derivs[2]
