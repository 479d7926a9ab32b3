# Matrices that store only their diagonals. Products and solves take time linear in their size.

abstract type Banded{T} <: Patterned{T} end

struct Diagonal{T,V} <: Banded{T}
    diag::V
end

struct Bidiagonal{T,V} <: Banded{T}
    dv::V
    ev::V
    is_upper::Bool
end

struct Tridiagonal{T,V} <: Banded{T}
    dl::V
    d::V
    du::V
end

struct SymTridiagonal{T,V} <: Banded{T}
    dv::V
    ev::V
end

Diagonal(v::AbstractVector) = Diagonal{eltype(v),typeof(v)}(v)
Diagonal(A::AbstractMatrix) = Diagonal(diag(A))
Diagonal(A::Banded) = Diagonal(main_band(A))
(::Type{Diagonal{T}})(v::AbstractVector) where {T} = Diagonal(convert(AbstractArray{T}, v))

# The diagonals in one type. Those that have it already are shared.
function alike(vectors...)
    all_of(v -> typeof(v) === typeof(vectors[1]), vectors) && return vectors
    T = promote_type(map(eltype, vectors)...)
    return map(v -> dense(T, v), vectors)
end

is_beside(side, diagonal) = length(side) == max(length(diagonal) - 1, 0)

function Bidiagonal(diagonal::AbstractVector, side::AbstractVector, uplo::Union{Symbol,Char})
    check_side(side, diagonal)
    dv, ev = alike(diagonal, side)
    return Bidiagonal{eltype(dv),typeof(dv)}(dv, ev, names_upper(uplo))
end

function Tridiagonal(below::AbstractVector, diagonal::AbstractVector, above::AbstractVector)
    is_beside(below, diagonal) & is_beside(above, diagonal) || argument_error(
        "the outer diagonals of a `Tridiagonal` are one shorter than the middle one, not ",
        (length(below), length(diagonal), length(above)))
    dl, d, du = alike(below, diagonal, above)
    apart = du isa Array && might_alias(dl, du) ? copy(du) : du
    return Tridiagonal{eltype(d),typeof(d)}(dl, d, apart)
end

function SymTridiagonal(diagonal::AbstractVector, side::AbstractVector)
    length(side) == length(diagonal) || check_side(side, diagonal)
    dv, ev = alike(diagonal, side)
    return SymTridiagonal{eltype(dv),typeof(dv)}(dv, ev)
end

function check_side(side, diagonal)
    is_beside(side, diagonal) || dimension_mismatch(
        length(side), " elements do not fit beside a diagonal of ", length(diagonal))
end

Bidiagonal(A::AbstractMatrix, uplo::Symbol) =
    Bidiagonal(diag(A, 0), diag(A, names_upper(uplo) ? 1 : -1), uplo)
Tridiagonal(A::AbstractMatrix) = Tridiagonal(diag(A, -1), diag(A, 0), diag(A, 1))
Tridiagonal(A::Tridiagonal) = A
SymTridiagonal(A::SymTridiagonal) = A

function SymTridiagonal(A::AbstractMatrix)
    diag(A, 1) == map(transpose, diag(A, -1)) ||
        argument_error("a `SymTridiagonal` needs equal diagonals on both sides")
    return SymTridiagonal(diag(A, 0), diag(A, 1))
end

Base.parent(D::Diagonal) = D.diag
main_band(A) = A isa Diagonal ? A.diag : A isa Tridiagonal ? A.d : A.dv
Base.size(A::Banded) = (n = length(main_band(A)); (n, n))
Base.backing(A::Banded) = main_band(A)
Base.similar(A::Banded, T::Type) = map_stored(v -> similar(v, T), A)
Base.main_diagonal(A::Banded) = tabulate(k -> on_diagonal(A, k), (size(A, 1),))

# `f` is `transpose` or `adjoint`, which reach into elements that are matrices.
turned_element(f, x) = x isa Number ? f(x) : collect(f(x))

# The elements at `(k, k)`, at `(k + 1, k)` and at `(k, k + 1)`.
on_diagonal(A, k) = at(main_band(A), k)
on_diagonal(A::SymTridiagonal{<:AbstractMatrix}, k) = collect(Symmetric(at(A.dv, k)))
below(A::Tridiagonal, k) = at(A.dl, k)
above(A::Tridiagonal, k) = at(A.du, k)
below(A::SymTridiagonal, k) = turned_element(transpose, at(A.ev, k))
above(A::SymTridiagonal, k) = at(A.ev, k)
below(A::Bidiagonal, k) = A.is_upper ? unstored_zero(A, k + 1, k) : at(A.ev, k)
above(A::Bidiagonal, k) = A.is_upper ? at(A.ev, k) : unstored_zero(A, k, k + 1)

# A block is as high as its row, and as wide as its column.
unstored_zero(A::Banded{T}, i, j) where {T} = !has_blocks(A) ? zero(T) :
    zeros(eltype(T), size(at(main_band(A), i), 1), size(at(main_band(A), j), 2))

Base.at(D::Diagonal, i, j) = i == j ? at(D.diag, i) : unstored_zero(D, i, j)

function Base.at(A::Banded, i, j)
    i == j && return on_diagonal(A, i)
    return i == j + 1 ? below(A, j) : j == i + 1 ? above(A, i) : unstored_zero(A, i, j)
end

function Base.set_at!(A::Banded, x, i, j)
    i == j && return set_at!(main_band(A), x, i)
    A isa SymTridiagonal && unpaired_write(A)
    A isa Tridiagonal && i == j + 1 && return set_at!(A.dl, x, j)
    A isa Tridiagonal && j == i + 1 && return set_at!(A.du, x, i)
    A isa Bidiagonal && j - i == ifelse(A.is_upper, 1, -1) && return set_at!(A.ev, x, min(i, j))
    return check_unstored(A, x, i, j)
end

# A banded source takes linear time, and may change both sides of a `SymTridiagonal`.
function Base.assign!(A::Banded, values)
    n = size(A, 1)
    A isa SymTridiagonal && !(values isa Banded) && return assign_diagonal!(A, values)
    function fits(i, j)
        x, mirrored = at(values, i, j), at(values, j, i)
        may_be_nonzero(A, i, j) || return iszero(x)
        return !(A isa SymTridiagonal) || x === mirrored || x == mirrored
    end
    places = values isa Banded ? [band_of(fits, n, -1); band_of(fits, n, 1)] : tabulate(fits, (n, n))
    all(places) || argument_error("these values do not have the structure of a ", typeof(A))
    source = restructured(values, A)
    assign!(main_band(A), main_band(source))
    A isa Tridiagonal && (assign!(A.dl, source.dl); assign!(A.du, source.du))
    A isa Union{Bidiagonal,SymTridiagonal} && assign!(view(A.ev, 1:n-1), source.ev)
    return nothing
end

function Base.fill!(A::SymTridiagonal, x)
    iszero(x) || size(A, 1) <= 2 && x == x || argument_error("only a zero can fill this ", typeof(A))
    fill!(A.dv, x)
    fill!(A.ev, x)
    return A
end

Base.assign_exactly!(A::Banded, B::Banded) = (check_same_size(A, B); assign!(A, B); A)
Base.copyto!(A::Banded, B::Banded) =
    size(A) == size(B) ? assign_exactly!(A, B) : copyto!(A, dense(B))

map_field(f, name, matrices) = f(map(A -> getfield(A, name), matrices)...)
map_stored(f, D::Diagonal, others::Diagonal...) = Diagonal(map_field(f, :diag, (D, others...)))
map_stored(f, A::Bidiagonal) = bidiagonal(f(A.dv), f(A.ev), A.is_upper)
map_stored(f, A::Tridiagonal, others::Tridiagonal...) =
    Tridiagonal(map(name -> map_field(f, name, (A, others...)), (:dl, :d, :du))...)

function map_stored(f, A::SymTridiagonal, others::SymTridiagonal...)
    sides = map(B -> band_of((i, j) -> above(B, i), size(B, 1), 1), (A, others...))
    return SymTridiagonal(map_field(f, :dv, (A, others...)), f(sides...))
end

function bidiagonal(diagonal, side, is_upper)
    dv, ev = alike(diagonal, side)
    return Bidiagonal{eltype(dv),typeof(dv)}(dv, ev, is_upper)
end

function combined_bands(op, A, B)
    is_symmetric = all_of(C -> C isa Union{Diagonal,SymTridiagonal}, (A, B))
    shape = is_symmetric ? (A isa Diagonal ? B : A) : joint_shape(A, B)
    return shaped_like((i, j) -> op(at(A, i, j), at(B, i, j)), shape, size(A, 1))
end

shifted(D::Diagonal, λ) = Diagonal(shifted.(D.diag, λ))
shifted(A::Bidiagonal, λ) = bidiagonal(shifted.(A.dv, λ), copy(A.ev), A.is_upper)
shifted(A::Tridiagonal, λ) = Tridiagonal(copy(A.dl), shifted.(A.d, λ), copy(A.du))
shifted(A::SymTridiagonal, λ) = SymTridiagonal(shifted.(A.dv, λ), copy(A.ev))

isposdef(D::Diagonal) = all(isposdef.(D.diag))
issymmetric(::Union{Diagonal{<:Number},SymTridiagonal{<:Number}}) = true
ishermitian(D::Diagonal{<:Number}) = isreal(D.diag)
Base.:(==)(D::Diagonal, E::Diagonal) = D.diag == E.diag
tr(A::Banded) = sum(main_diagonal(A))
tr(D::Diagonal) = sum(tr.(D.diag))

flipped_bands(A::Union{Diagonal,SymTridiagonal}) = A
flipped_bands(A::Bidiagonal) = bidiagonal(A.dv, A.ev, !A.is_upper)
flipped_bands(A::Tridiagonal) = Tridiagonal(A.du, A.d, A.dl)
turned_blocks(f, A) = map_stored(v -> map(x -> turned_element(f, x), v), flipped_bands(A))

Base.transpose(A::Banded) =
    eltype(A) <: Number || A isa SymTridiagonal ? flipped_bands(A) : turned_blocks(transpose, A)

function Base.adjoint(A::Banded)
    eltype(A) <: Real && return transpose(A)
    eltype(A) <: Number ||
        return A isa SymTridiagonal ? map_stored(v -> conj.(v), A) : turned_blocks(adjoint, A)
    A isa SymTridiagonal && return SymTridiagonal(conjugated(A.dv), conjugated(A.ev))
    return map_stored(conjugated, transpose(A))
end

# It shares the storage of `v`.
conjugated(v) = is_static(v) ? conj(v) : vec(adjoint(v))
conjugated(v::ReshapedArray{<:Any,1,<:Adjoint{<:Any,<:AbstractVector}}) = adjoint(parent(v))

# Functions.

Base.one(A::Banded{T}) where {T} =
    shaped_like((i, j) -> ifelse(i == j, one(T), zero(T)), A, size(A, 1))
Base.:^(A::SymTridiagonal{<:Real}, p::Integer) = Symmetric(dense(A)^p)
Base.exp(A::SymTridiagonal{<:Real}) = Symmetric(exp(dense(A)))
Base.literal_pow(::typeof(^), D::Diagonal, p::Val) =
    p === Val(-1) ? inv(D) : Diagonal(literal_pow.(^, D.diag, p))
Base.:^(D::Diagonal, p::Integer) = Diagonal(D.diag .^ p)
Base.:^(D::Diagonal, p::Number) = Diagonal(D.diag .^ p)
Base.one(D::Diagonal) = Diagonal(one.(D.diag))
Base.sqrt(D::Diagonal) = Diagonal(sqrt.(D.diag))
Base.exp(D::Diagonal) = Diagonal(exp.(D.diag))
Base.log(D::Diagonal) = Diagonal(log.(D.diag))
Base.cis(D::Diagonal) = Diagonal(cis.(D.diag))
Base.cos(D::Diagonal) = Diagonal(cos.(D.diag))
Base.sin(D::Diagonal) = Diagonal(sin.(D.diag))
Base.cosh(D::Diagonal) = Diagonal(cosh.(D.diag))
Base.sinh(D::Diagonal) = Diagonal(sinh.(D.diag))

# Solves.

Base.inv(D::Diagonal) = (check_nonsingular(D); Diagonal(inv.(D.diag)))
Base.left_divide(D::Diagonal, B) = (check_nonsingular(D); dense(D.diag) .\ B)
Base.determinant(D::Diagonal) = eltype(D) <: Number ? prod(D.diag) : prod(det.(D.diag))
Base.determinant(A::Bidiagonal) = prod(in_field(A.dv))

function Base.determinant(A::Union{Tridiagonal,SymTridiagonal})
    minor, previous = one(eltype(A)), zero(eltype(A))
    for k in 1:size(A, 1)
        coupling = k > 1 ? below(A, k - 1) * above(A, k - 1) : zero(minor)
        minor, previous = at(main_band(A), k) * minor - coupling * previous, minor
    end
    return minor
end

function Base.left_divide(A::Banded, B)
    X = collect(dense(field_type(eltype(A), eltype(B)), B))
    for j in 1:size(X, 2)
        solve_column!(A, X, j)
    end
    return X
end

function solve_column!(A::Bidiagonal, X, j)
    n, known = size(A, 1), zero(eltype(X))
    for step in 1:n
        k = ifelse(A.is_upper, n + 1 - step, step)
        iszero(at(A.dv, k)) && throw(SingularException(k))
        side = at(X, k, j)
        rest = step > 1 ? side - at(A.ev, k - !A.is_upper) * known : side
        known = rest / at(A.dv, k)
        set_at!(X, known, k, j)
    end
end

# An equation is its three coefficients from the pivot on, and then its right side.
function solve_column!(A, X, j)
    T, n = eltype(X), size(A, 1)
    coefficient(i, k) = k <= n ? T(at(A, i, k)) : zero(T)
    equation(i, k) = i > n ? ntuple(Returns(zero(T)), 4) :
                     (coefficient(i, k), coefficient(i, k + 1), coefficient(i, k + 2), at(X, i, j))
    reduced, current = allocate(NTuple{4,T}, (n,)), equation(1, 1)
    for k in 1:n
        next = equation(k + 1, k)
        exchanges = A isa Tridiagonal && abs(next[1]) > abs(current[1])
        pivot, other = exchanges ? (next, current) : (current, next)
        iszero(pivot[1]) &&
            throw(A isa SymTridiagonal ? ZeroPivotException(k) : SingularException(k))
        set_at!(reduced, pivot, k)
        factor = other[1] / pivot[1]
        rest = map((x, y) -> x - factor * y, other, pivot)
        current = (rest[2], rest[3], zero(T), rest[4])
    end
    near, far = zero(T), zero(T)
    for k in n:-1:1
        own, to_near, to_far, side = at(reduced, k)
        rest = side - to_near * near
        near, far = (A isa Tridiagonal ? rest - to_far * far : rest) / own, near
        set_at!(X, near, k, j)
    end
end
