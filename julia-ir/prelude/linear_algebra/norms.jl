# Norms of vectors and of operators.

norm(x::Number, p::Real=2) = p == 0 ? sign(abs(float(x))) : abs(float(x))
norm(items) = nested_norm(items)

function norm(items, p::Real)
    value = p == 2 ? norm(items) : norm_of_sizes(map(norm, magnitudes(items)), p)
    Core.is_differentiating() && p isa AbstractFloat && !Core.is_constant(p) || return value
    # The short ways for 1 and 2 leave `p` out. This is zero, and has the slope along it.
    (p == 1) | (p == 2) && isfinite(value) && !iszero(value) || return value
    sizes = map(norm, magnitudes(items))
    return value + (power_norm(sizes, p) - power_norm(sizes, Core.detach(p)))
end

function norm_of_sizes(sizes, p)
    T = eltype(sizes)
    isempty(sizes) && return zero(T)
    p == 1 && return sum(sizes)
    p == 0 && return T(count(!iszero, sizes))
    return power_norm(sizes, p)
end

function power_norm(sizes, p)
    T = eltype(sizes)
    # The element that dominates sets the scale, so that no power overflows.
    extreme = p > 0 ? maximum(sizes) : minimum(sizes)
    isinf(p) && return extreme
    (iszero(extreme) | !isfinite(extreme)) && return iszero(extreme) ? zero(T) : extreme
    scale = Core.detach(extreme)
    return scale * sum(x -> (x / scale)^T(p), sizes)^inv(T(p))
end

normalize(x::Union{Number,AbstractArray}) = x / norm(x)
normalize(x::Union{Number,AbstractArray}, p::Real) = x / norm(x, p)
normalize!(A::AbstractArray, p::Real=2) = assign_exactly!(A, normalize(A, p))

opnorm(x::Number, p::Real=2) = norm(x, p)

opnorm(row::RowVector, p::Real) = norm(row.parent, p == Inf ? one(p) / 1 : p / (p - 1))

function opnorm(A::AbstractMatrix, p::Real=2)
    p == 1 && return largest_sum(A, 1)
    p == Inf && return largest_sum(A, 2)
    p == 2 || unknown_norm(p)
    A isa Diagonal && return largest_sum(A, 1)
    (size(A, 1) == 1) | (size(A, 2) == 1) && return norm(A)
    values = svdvals(A)
    return maximum(values; init=zero(eltype(values)))
end

unknown_norm(p) = argument_error("a matrix has operator norms for p = 1, 2 and Inf, but not ", p)

cond(x::Number, p::Real=2) = iszero(x) ? Inf : 1.0

function cond(A::AbstractMatrix, p::Real=2)
    T = float(real(eltype(A)))
    if p == 2
        values = svdvals(A)
        isempty(values) && return zero(T)
        return iszero(first(values)) ? T(Inf) : maximum(values) / minimum(values)
    end
    (p == 1) | (p == Inf) || unknown_norm(p)
    checksquare(A)
    F = lu(A; check=false)
    return issuccess(F) ? opnorm(A, p) * opnorm(inv(F), p) : T(Inf)
end

condskeel(A::AbstractMatrix, p::Real=Inf) = opnorm(abs.(inv(A)) * abs.(A), p)
condskeel(A::AbstractMatrix, x::AbstractVector, p::Real=Inf) =
    norm(abs.(inv(A)) * (abs.(A) * abs.(x)), p) / norm(x, p)
