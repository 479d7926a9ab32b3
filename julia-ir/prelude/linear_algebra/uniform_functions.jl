# Functions of a multiple of `I`, which follow from its factor alone.

Base.real(J::UniformScaling) = UniformScaling(real(J.λ))
Base.imag(J::UniformScaling) = UniformScaling(imag(J.λ))
Base.conj(J::UniformScaling) = UniformScaling(conj(J.λ))
Base.float(J::UniformScaling) = UniformScaling(float(J.λ))
Base.exp(J::UniformScaling) = UniformScaling(exp(J.λ))
Base.expm1(J::UniformScaling) = UniformScaling(expm1(J.λ))
Base.log(J::UniformScaling) = UniformScaling(log(J.λ))
Base.log1p(J::UniformScaling) = UniformScaling(log1p(J.λ))
Base.sqrt(J::UniformScaling) = UniformScaling(sqrt(J.λ))
Base.cbrt(J::UniformScaling) = UniformScaling(cbrt(J.λ))
Base.cis(J::UniformScaling) = UniformScaling(cis(J.λ))
Base.sin(J::UniformScaling) = UniformScaling(sin(J.λ))
Base.cos(J::UniformScaling) = UniformScaling(cos(J.λ))
Base.tan(J::UniformScaling) = UniformScaling(tan(J.λ))
Base.sec(J::UniformScaling) = UniformScaling(sec(J.λ))
Base.csc(J::UniformScaling) = UniformScaling(csc(J.λ))
Base.cot(J::UniformScaling) = UniformScaling(cot(J.λ))
Base.asin(J::UniformScaling) = UniformScaling(asin(J.λ))
Base.acos(J::UniformScaling) = UniformScaling(acos(J.λ))
Base.atan(J::UniformScaling) = UniformScaling(atan(J.λ))
Base.asec(J::UniformScaling) = UniformScaling(asec(J.λ))
Base.acsc(J::UniformScaling) = UniformScaling(acsc(J.λ))
Base.acot(J::UniformScaling) = UniformScaling(acot(J.λ))
Base.sinh(J::UniformScaling) = UniformScaling(sinh(J.λ))
Base.cosh(J::UniformScaling) = UniformScaling(cosh(J.λ))
Base.tanh(J::UniformScaling) = UniformScaling(tanh(J.λ))
Base.sech(J::UniformScaling) = UniformScaling(sech(J.λ))
Base.csch(J::UniformScaling) = UniformScaling(csch(J.λ))
Base.coth(J::UniformScaling) = UniformScaling(coth(J.λ))
Base.asinh(J::UniformScaling) = UniformScaling(asinh(J.λ))
Base.acosh(J::UniformScaling) = UniformScaling(acosh(J.λ))
Base.atanh(J::UniformScaling) = UniformScaling(atanh(J.λ))
Base.asech(J::UniformScaling) = UniformScaling(asech(J.λ))
Base.acsch(J::UniformScaling) = UniformScaling(acsch(J.λ))
Base.acoth(J::UniformScaling) = UniformScaling(acoth(J.λ))
Base.sincos(J::UniformScaling) = map(UniformScaling, sincos(J.λ))
Base.sincosd(J::UniformScaling) = map(UniformScaling, sincosd(J.λ))
pinv(J::UniformScaling) = UniformScaling(pinv(J.λ))

# The dotted calls that leave its zeros alone.
Base.broadcasted(op::Union{typeof(*),typeof(/),typeof(^)}, J::UniformScaling, x::Number) = op(J, x)
Base.broadcasted(op::Union{typeof(*),typeof(\)}, x::Number, J::UniformScaling) =
    UniformScaling(op(x, J.λ))
Base.broadcasted(::typeof(literal_pow), ::typeof(^), J::UniformScaling, p::Val) =
    literal_pow(^, J, p)

isdiag(::UniformScaling) = true
istriu(::UniformScaling) = true
istril(::UniformScaling) = true
issymmetric(::UniformScaling) = true
ishermitian(J::UniformScaling) = isreal(J.λ)
isposdef(J::UniformScaling) = isposdef(J.λ)

opnorm(J::UniformScaling, p::Real=2) = opnorm(J.λ, p)
cond(J::UniformScaling) = (unit = inv(one(real(J.λ))); iszero(J.λ) ? oftype(unit, Inf) : unit)

depends_on_size(name) = argument_error("the ", name, " of this multiple of `I` depends on its size")
det(J::UniformScaling) = iszero(J.λ) | isone(J.λ) ? J.λ : depends_on_size("determinant")
logdet(J::UniformScaling) = log(det(J))
tr(J::UniformScaling) = iszero(J.λ) ? J.λ : depends_on_size("trace")

dot(A::AbstractMatrix, J::UniformScaling) = dot(tr(A), J.λ)
dot(J::UniformScaling, A::AbstractMatrix) = dot(J.λ, tr(A))

mul!(C::AbstractMatrix, J::UniformScaling, x::Number, α::Number, β::Number) =
    mul!(C, Matrix(J, checksquare(C), size(C, 2)), x, α, β)
mul!(C::AbstractMatrix, x::Number, J::UniformScaling, α::Number, β::Number) = mul!(C, J, x, α, β)
