# Forward mode, under the walk's own reverse mode.

using ForwardDiff

const VECTORS = ([0, 0], [1, 1], [1, -1])

cubic(v) = v[1]^2 * v[2] + v[2]^3

#? ForwardDiff.derivative ForwardDiff.gradient by v -> (ForwardDiff.derivative(t -> t^3 * v[2], v[1]),
#+ ForwardDiff.gradient(cubic, v)) at VECTORS

# The same derivatives in other forms, and what they are made of.
#- derivative! gradient! jacobian! hessian! Dual Partials Tag value partials npartials tagtype Chunk
#- DerivativeConfig GradientConfig JacobianConfig HessianConfig
#- DiffResult GradientResult JacobianResult HessianResult
