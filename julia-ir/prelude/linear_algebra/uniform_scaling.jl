# `I`, and its multiples.

struct UniformScaling{T<:Number} <: ScaledIdentity
    λ::T
end

const I = UniformScaling(true)
const Positions = Union{Integer,AbstractVector{<:Integer}}

(J::UniformScaling)(n::Integer) = Diagonal(fill(J.λ, n))
Base.eltype(::Type{UniformScaling{T}}) where {T} = T
Base.getindex(J::UniformScaling, i::Integer, j::Integer) = ifelse(i == j, J.λ, zero(J.λ))
Base.getindex(J::UniformScaling, index::CartesianIndex{2}) = J[index.I...]
Base.getindex(J::UniformScaling, rows::Positions, columns::Positions) =
    [J[i, j] for i in rows, j in columns]
Base.ndims(::UniformScaling) = 2
Base.convert(::Type{UniformScaling{T}}, J::UniformScaling) where {T} = UniformScaling{T}(J.λ)

Base.copyto!(A::AbstractMatrix, J::UniformScaling) =
    assign_exactly!(A, A isa Banded ? J(size(A, 1)) : Matrix(J, size(A)))
Base.copy!(A::AbstractMatrix, J::UniformScaling) = copyto!(A, J)

(::Type{A})(J::UniformScaling, rows::Integer, columns::Integer) where {A<:Array} =
    A(J, (rows, columns))

function (::Type{A})(J::UniformScaling, sizes::Tuple{Integer,Integer}) where {A<:Array}
    λ = eltype(A) === Any ? J.λ : convert(eltype(A), J.λ)
    return tabulate((i, j) -> ifelse(i == j, λ, zero(λ)), checked_sizes(sizes))
end

Base.:+(J::UniformScaling) = UniformScaling(+J.λ)
Base.:-(J::UniformScaling) = UniformScaling(-J.λ)
Base.adjoint(J::UniformScaling) = UniformScaling(conj(J.λ))
Base.copy(J::UniformScaling) = J
Base.transpose(J::UniformScaling) = J
Base.inv(J::UniformScaling) = UniformScaling(inv(J.λ))
Base.zero(J::UniformScaling) = UniformScaling(zero(J.λ))
Base.one(J::UniformScaling) = UniformScaling(one(J.λ))
Base.zero(::Type{UniformScaling{T}}) where {T} = UniformScaling(zero(T))
Base.one(::Type{UniformScaling{T}}) where {T} = UniformScaling(one(T))
Base.:^(J::UniformScaling, p::Number) = UniformScaling(J.λ^p)
Base.literal_pow(::typeof(^), J::UniformScaling, p::Val) = UniformScaling(literal_pow(^, J.λ, p))

Base.:+(J::UniformScaling, K::UniformScaling) = UniformScaling(J.λ + K.λ)
Base.:+(J::UniformScaling, x::Number) = J.λ + x
Base.:+(A::AbstractMatrix, J::UniformScaling) = shifted(A, J.λ)
Base.:+(x::Number, J::UniformScaling) = x + J.λ
Base.:+(J::UniformScaling, A::AbstractMatrix) = A + J
Base.:-(x::Number, J::UniformScaling) = x - J.λ
Base.:-(A::Union{AbstractMatrix,UniformScaling}, J::UniformScaling) = A + (-J)
Base.:-(J::UniformScaling, A::Union{Number,AbstractMatrix}) = -A + J

shifted(x::Number, λ) = x + λ

function shifted(A, λ)
    checksquare(A)
    T = Core.result_type(k -> shifted(nth(A, k), λ), 1)
    result = tabulate((i, j) -> i == j ? shifted(at(A, i, j), λ) : T(at(A, i, j)), size(A))
    return wrap_like(converted_with(result, A), backing(A))
end

Base.:*(J::UniformScaling, K::UniformScaling) = UniformScaling(J.λ * K.λ)
Base.:*(x::Number, J::UniformScaling) = UniformScaling(x * J.λ)
Base.:*(J::UniformScaling, x::Number) = UniformScaling(J.λ * x)
Base.:*(J::UniformScaling, A::AbstractVecOrMat) = J.λ * A
Base.:*(A::AbstractMatrix, J::UniformScaling) = A * J.λ
Base.:*(v::AbstractVector, J::UniformScaling) = as_columns(v) * J.λ

nonzero_factor(J) = iszero(J.λ) ? throw(SingularException(1)) : J.λ
Base.:/(J::UniformScaling, x::Number) = UniformScaling(J.λ / x)
Base.:/(J::UniformScaling, A::AbstractMatrix) = J.λ * inv(A)
Base.:/(A::Union{AbstractMatrix,UniformScaling}, J::UniformScaling) = A / nonzero_factor(J)
Base.:\(J::UniformScaling, A::AbstractVecOrMat) = nonzero_factor(J) \ A
Base.:/(v::AbstractVector, J::UniformScaling) = as_columns(v) / J
Base.://(J::UniformScaling, x::Number) = UniformScaling(J.λ // x)
Base.:\(A::AbstractMatrix, J::UniformScaling) = inv(A) * J.λ

Base.:(==)(J::UniformScaling, K::UniformScaling) = J.λ == K.λ
Base.:(==)(J::UniformScaling, A::AbstractMatrix) = A == J
Base.:(==)(A::AbstractMatrix, J::UniformScaling) =
    size(A, 1) == size(A, 2) && A == Matrix(J, size(A))
Base.isequal(::AbstractMatrix, ::UniformScaling) = false
Base.isequal(::UniformScaling, ::AbstractMatrix) = false
Base.isapprox(J::UniformScaling, A::AbstractMatrix; keywords...) = isapprox(A, J; keywords...)
Base.isapprox(J::UniformScaling, K::UniformScaling; keywords...) = isapprox(J.λ, K.λ; keywords...)

function Base.isapprox(A::AbstractMatrix, J::UniformScaling;
    atol::Real=0, rtol::Real=default_tolerance(A, J, atol), nans::Bool=false, norm=norm)
    return norm(A - J) <= max(atol, rtol * max(norm(A), norm(J(size(A, 1)))))
end
