# Rotations in the plane of two coordinates.

struct Givens{T}
    i1::Int
    i2::Int
    c::T
    s::T
end

# `c`, `s` and `r` with `[c s; -conj(s) c] * [f, g] == [r, 0]`, and `c` real.
function plane_rotation(f, g)
    needs_rule(f) || return chosen_rotation(f, g)
    c, s, r = underived(chosen_rotation, f, g)
    # Nearby, `r` keeps its sign, or else the phase of `f`.
    phase = f isa Real ? sign(r) : sign(f)
    radius = f isa Real ? hypot(f, g) : euclidean_norm(vect(f, g))
    smooth = (conj(phase) * f / radius, phase * conj(g) / radius, phase * radius)
    return map(with_slopes_of, smooth, (c, s, r))
end

function chosen_rotation(f::T, g::T) where {T}
    iszero(g) && return one(T), zero(T), f
    T <: Real && iszero(f) && return zero(T), one(T), g
    radius = hypot(abs(f), abs(g))
    keeps_phase = T <: Real ? abs(f) > abs(g) : !iszero(f)
    phase = keeps_phase ? sign(f) : one(T)
    return conj(phase) * f / radius, phase * conj(g) / radius, phase * radius
end

function givens(f::T, g::T, i1::Integer, i2::Integer) where {T<:Number}
    i1 == i2 && argument_error("a rotation needs two different coordinates")
    c, s, r = plane_rotation(float(f), float(g))
    return Givens(Int(min(i1, i2)), Int(max(i1, i2)), c, i1 < i2 ? s : -conj(s)), r
end

givens(x::AbstractVector, i1::Integer, i2::Integer) = givens(x[i1], x[i2], i1, i2)
givens(A::AbstractMatrix, i1::Integer, i2::Integer, j::Integer) = givens(A[i1, j], A[i2, j], i1, i2)

Base.adjoint(G::Givens) = Givens(G.i1, G.i2, conj(G.c), -G.s)
Base.:*(G::Givens{T}, A::AbstractVecOrMat{S}) where {T,S} =
    lmul!(G, collect(dense(promote_type(T, S), A)))
Base.:*(A::AbstractMatrix{S}, G::Givens{T}) where {T,S} =
    rmul!(collect(dense(promote_type(T, S), A)), G)

function lmul!(G::Givens, A::AbstractVecOrMat)
    G.i2 <= size(A, 1) || dimension_mismatch("the rotation's indices are outside the matrix")
    x, y = A[G.i1, :], A[G.i2, :]
    A[G.i1, :], A[G.i2, :] = G.c .* x .+ G.s .* y, G.c .* y .- conj(G.s) .* x
    return A
end

function rmul!(A::AbstractMatrix, G::Givens)
    G.i2 <= size(A, 2) || dimension_mismatch("the rotation's indices are outside the matrix")
    x, y = A[:, G.i1], A[:, G.i2]
    A[:, G.i1], A[:, G.i2] = G.c .* x .- conj(G.s) .* y, G.c .* y .+ G.s .* x
    return A
end
