# Schur's and Hessenberg's forms, and the equations that Schur's solves.

# `A == Z * T * Z'`. Whether the `values` of a real matrix are real is settled when they are read.
struct Schur{N,V} <: Factorization{N}
    T::Matrix{N}
    Z::Matrix{N}
    spectrum::Vector{V}
end

function schur(A::AbstractMatrix)
    checksquare(A)
    B = as_floats(A)
    refuse_gradient("schur", B)
    return Schur(lapack_schur(B)...)
end

function schur(A::HasRealSpectrum)
    values, vectors = hermitian_spectrum(A)
    return Schur(dense(eltype(vectors), Diagonal(values)), vectors, values)
end

schur!(matrices::AbstractMatrix...) = schur(matrices...)
(::Type{Schur{Complex}})(F::Schur) = Schur(triangular_form((; F.T, F.Z, values=complex(F.spectrum)))...)

function Base.getproperty(F::Schur{N}, name::Symbol) where {N}
    name === :values && return plain_values(N, F.spectrum)
    return getfield(F, name === :Schur ? :T : name === :vectors ? :Z : name)
end

Base.size(F::Schur) = size(F.T)
Base.assigned_items(F::Schur) = (F.T, F.Z, F.values)
reassembled(F::Schur) = F.Z * F.T * F.Z'

function selection(F, is_chosen)
    length(is_chosen) == size(F.T, 1) || dimension_mismatch(
        "there are ", size(F.T, 1), " eigenvalues to choose from, but ", length(is_chosen), " choices")
    return dense(Int32, is_chosen)
end

function ordschur(F::Schur{N}, is_chosen::AbstractVector{Bool}) where {N}
    refuse_gradient("ordschur", F.T)
    parts = room_for_values(N, size(F, 1))
    T, Z, rest... = lapack(:trsen, N, size(F), (), (F.T, F.Z, parts...), (selection(F, is_chosen),))
    check_converged(rest[end])
    values = joined_values(front(rest)...)
    return Schur(T, Z, eltype(F.spectrum) <: Real ? real(values) : values)
end

# `A == Q * S * Z'` and `B == Q * T * Z'`.
struct GeneralizedSchur{N,V} <: Factorization{N}
    S::Matrix{N}
    T::Matrix{N}
    α::Vector{V}
    β::Vector{N}
    Q::Matrix{N}
    Z::Matrix{N}
end

# Runs a routine that writes all the parts.
function paired_schur(name, S, T, Q, Z, read...)
    N, n = eltype(S), size(S, 1)
    results = lapack(name, N, (n, n), (), (S, T, room_for_values(N, n)..., zeros(N, n), Q, Z), read)
    check_converged(results[end])
    α = joined_values(ntuple(k -> results[2+k], length(results) - 6)...)
    return GeneralizedSchur(results[1], results[2], α, results[end-3], results[end-2], results[end-1])
end

function schur(A::AbstractMatrix, B::AbstractMatrix)
    check_pair(A, B)
    S, T = dense(working_type(A, B), A), dense(working_type(A, B), B)
    refuse_gradient("schur", S)
    return paired_schur(:gges3, S, T, zero(S), zero(S))
end

function ordschur(F::GeneralizedSchur, is_chosen::AbstractVector{Bool})
    refuse_gradient("ordschur", F.T)
    return paired_schur(:tgsen, F.S, F.T, F.Q, F.Z, selection(F, is_chosen))
end

function ordschur!(F::Union{Schur,GeneralizedSchur}, is_chosen::AbstractVector{Bool})
    map(assign!, Core.fields(F), Core.fields(ordschur(F, is_chosen)))
    return F
end

function Base.getproperty(F::GeneralizedSchur, name::Symbol)
    name === :values && return F.α ./ F.β
    name === :alpha && return F.α
    return getfield(F, name === :beta ? :β : name === :left ? :Q : name === :right ? :Z : name)
end

Base.assigned_items(F::GeneralizedSchur) = (F.S, F.T, F.Q, F.Z, F.α, F.β)

# The `X` with `A * X + X * B + C == 0`.
function sylvester(A::AbstractMatrix, B::AbstractMatrix, C::AbstractMatrix)
    size(C) == (checksquare(A), checksquare(B)) || dimension_mismatch(
        "the sizes ", size(A), " and ", size(B), " do not fit a constant term of size ", size(C))
    P, Q, R = map(M -> dense(working_type(A, B, C), M), (A, B, C))
    back(X, X̄) = (Y = sylvester(P', Q', X̄); (Y * X', X' * Y, Y))
    return with_rule((P, Q, R) -> between_forms(lapack_schur(P), lapack_schur(Q), 'N', R), back, P, Q, R)
end

function between_forms(F, G, turn, C)
    N = eltype(C)
    room = (-(F.Z' * C * G.Z), ones(real(N), 1))
    Y, scale, info = lapack(:trsyl, N, size(C), ('N', turn), room, (F.T, G.T))
    check_converged(info)
    return F.Z * (Y ./ at(scale, 1)) * G.Z'
end

function lyap(A::AbstractMatrix, C::AbstractMatrix)
    check_pair(A, C)
    T = working_type(A, C)
    Core.derivative_order() > 0 && return sylvester(A, A', C)
    F = lapack_schur(dense(T, A))
    return between_forms(F, F, 'C', dense(T, C))
end

sylvester(a::Number, b::Number, c::Number) = -c / (a + b)
lyap(a::Number, c::Number) = -c / (2 * real(a))

# Reads a matrix down to the diagonal below the main one.
struct UpperHessenberg{T,S} <: AbstractArray{T,2}
    data::S
end

UpperHessenberg(A::AbstractMatrix) = UpperHessenberg{eltype(A),typeof(A)}(A)
Base.size(H::UpperHessenberg) = size(H.data)
Base.parent(H::UpperHessenberg) = H.data
Base.copy(H::UpperHessenberg) = UpperHessenberg(copy(H.data))
Base.at(H::UpperHessenberg{T}, i, j) where {T} = i <= j + 1 ? at(H.data, i, j) : zero(T)
Base.set_at!(H::UpperHessenberg, x, i, j) =
    i <= j + 1 ? set_at!(H.data, x, i, j) : check_unstored(H, x, i, j)

# `A == Q * H * Q' + μ * I`.
struct Hessenberg{T,M,S} <: Factorization{T}
    Q::Matrix{T}
    H::M
    μ::S
end

function hessenberg_parts(A)
    checksquare(A)
    refuse_gradient("hessenberg", A)
    T, n = eltype(A), size(A, 1)
    H, scales = lapack(:gehrd, T, (n, n), (), (A, zeros(T, n)))
    # Each reflector is kept one column before the one that it would have in a QR factorisation.
    factors = tabulate((i, j) -> j > 1 ? at(H, i, j - 1) : zero(T), (n, n))
    shifted = tabulate(k -> k > 1 ? at(scales, k - 1) : zero(T), (n,))
    return thin_factor((; factors, scales=shifted, signs=nothing)), H
end

function hessenberg(A::AbstractMatrix)
    Q, H = hessenberg_parts(as_floats(A))
    return Hessenberg(Q, UpperHessenberg(H), false)
end

# An upper triangle is reduced from its last column on.
function hessenberg(A::SelfAdjoint)
    flipped(B) = A.is_upper ? rot180(B) : B
    Q, H = hessenberg_parts(flipped(as_floats(A)))
    B = real(flipped(H))
    return Hessenberg(flipped(Q), SymTridiagonal(diag(B), A.is_upper ? diag(B, 1) : diag(B, -1)), false)
end

hessenberg!(A::AbstractMatrix) = hessenberg(A)
Base.size(F::Hessenberg) = size(F.Q)
Base.assigned_items(F::Hessenberg) = (F.Q, F.H, F.μ)
Base.:+(F::Hessenberg, J::UniformScaling) = Hessenberg(F.Q, F.H, F.μ + J.λ)
Base.:+(J::UniformScaling, F::Hessenberg) = F + J
Base.:-(F::Hessenberg, J::UniformScaling) = Hessenberg(F.Q, F.H, F.μ - J.λ)
shifted_form(F::Hessenberg) = dense(F.H) + F.μ * I
Base.left_divide(F::Hessenberg, B) = F.Q * (shifted_form(F) \ (F.Q' * B))
reassembled(F::Hessenberg) = F.Q * shifted_form(F) * F.Q'
det(F::Hessenberg) = det(shifted_form(F))
logabsdet(F::Hessenberg) = logabsdet(shifted_form(F))
