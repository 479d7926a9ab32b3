# Matrices that read one triangle of another: triangular, symmetric and Hermitian.

# Each defines `map_stored(f, A, others...)`, which applies `f` to whole stored arrays.
abstract type Structured{T} <: AbstractArray{T,2} end

Base.size(A::Structured) = (n = size(parent(A), 1); (n, n))
Base.backing(A::Structured) = parent(A)
Base.copy(A::Structured) = map_stored(copy, A)
Base.zero(A::Structured) = map_stored(zero, A)
Base.:-(A::Structured) = map_stored(-, A)
Base.:*(x::Number, A::Structured) = scaled(B -> x * B, A, x)
Base.:*(A::Structured, x::Number) = scaled(B -> B * x, A, x)
Base.:/(A::Structured, x::Number) = scaled(B -> B / x, A, x)
Base.:\(x::Number, A::Structured) = A isa Mirrored ? x \ expanded(A) : map_stored(B -> x \ B, A)
Base.:+(A::Structured, B::Structured) = combined(+, A, B)
Base.:-(A::Structured, B::Structured) = combined(-, A, B)

Base.rewritten(values, A::Structured) = reconverted(values, A)

function Base.reconverted(values, A::Structured)
    A isa Union{Mirrored,SymTridiagonal} && size(A, 1) > 1 && unpaired_write(A)
    return filled_with(similar(A, eltype(values)), values)
end

scaled(f, A, x) = map_stored(f, A)
is_static(A) = !(wrap_like(dense(backing(A)), backing(A)) isa Array)

# For an elementwise function that keeps zeros, ones and symmetry.
map_parts(f, A) = map_stored(f, A)
Base.real(A::Structured) = eltype(A) <: Real ? A : map_parts(real, A)
Base.conj(A::Structured) = eltype(A) <: Real ? A : map_parts(conj, A)
Base.float(A::Structured) = is_float_type(eltype(A)) ? A : map_parts(float, A)
Base.complex(A::Structured) = eltype(A) <: Complex ? A : map_parts(complex, A)
Base.imag(A::Structured) = A isa Hermitian{<:Complex} ? imag(expanded(A)) : map_stored(imag, A)

Base.convert(::Type{AbstractArray{T}}, A::Structured) where {T} =
    eltype(A) === T ? A : map_parts(B -> convert(AbstractArray{T}, B), A)
Base.convert(::Type{AbstractMatrix{T}}, A::Structured) where {T} = convert(AbstractArray{T}, A)

function combined(op, A, B)
    check_same_size(A, B)
    applicable(map_stored, op, A, B) && return map_stored(op, A, B)
    A isa Banded && B isa Banded && return combined_bands(op, A, B)
    A isa Patterned && B isa Patterned &&
        return restructured(op(expanded(A), expanded(B)), product_shape(A, B))
    has_symmetry_of(A, B) && return map_stored(op, mirrored_like(A, B), B)
    has_symmetry_of(B, A) && return map_stored(op, A, mirrored_like(B, A))
    return op(dense(A), dense(B))
end

has_symmetry_of(A, B) = B isa Symmetric && A isa Union{Diagonal,SymTridiagonal} ||
    B isa Hermitian && A isa Union{Diagonal,SymTridiagonal,Symmetric} && eltype(A) <: Real
mirrored_like(A, B) = same_symmetry(A, B, A isa Mirrored ? A.is_upper : B.is_upper)

function check_unstored(A, x, i, j)
    x == at(A, i, j) || argument_error(
        "a ", typeof(A), " does not store the element ", (i, j), ", which cannot become ", x)
    return nothing
end

# Those whose type implies zeros.
abstract type Patterned{T} <: Structured{T} end

abstract type AbstractTriangular{T,S} <: Patterned{T} end

struct UpperTriangular{T,S} <: AbstractTriangular{T,S}
    data::S
end

struct LowerTriangular{T,S} <: AbstractTriangular{T,S}
    data::S
end

struct UnitUpperTriangular{T,S} <: AbstractTriangular{T,S}
    data::S
end

struct UnitLowerTriangular{T,S} <: AbstractTriangular{T,S}
    data::S
end

const Upper = Union{UpperTriangular,UnitUpperTriangular}
const Lower = Union{LowerTriangular,UnitLowerTriangular}
const UnitTriangular = Union{UnitUpperTriangular,UnitLowerTriangular}

wrap_square(Wrapper, A, rest...) = (checksquare(A); Wrapper{eltype(A),typeof(A)}(A, rest...))
UpperTriangular(A::AbstractMatrix) = wrap_square(UpperTriangular, A)
LowerTriangular(A::AbstractMatrix) = wrap_square(LowerTriangular, A)
UnitUpperTriangular(A::AbstractMatrix) = wrap_square(UnitUpperTriangular, A)
UnitLowerTriangular(A::AbstractMatrix) = wrap_square(UnitLowerTriangular, A)
UpperTriangular(A::UpperTriangular) = A
LowerTriangular(A::LowerTriangular) = A
UnitUpperTriangular(A::UnitUpperTriangular) = A
UnitLowerTriangular(A::UnitLowerTriangular) = A

function triangular(A, is_lower, has_unit_diagonal)
    has_unit_diagonal && return is_lower ? UnitLowerTriangular(A) : UnitUpperTriangular(A)
    return is_lower ? LowerTriangular(A) : UpperTriangular(A)
end

same_triangle(data, A) = triangular(data, A isa Lower, A isa UnitTriangular)
is_stored(A, i, j) = (A isa Lower ? i >= j : i <= j) & !(A isa UnitTriangular && i == j)

Base.parent(A::AbstractTriangular) = A.data
function Base.at(A::AbstractTriangular{T}, i, j) where {T}
    is_stored(A, i, j) && return at(A.data, i, j)
    A isa UnitTriangular && return T(i == j)
    return has_blocks(A) ? zero(at(A.data, i, j)) : zero(T)
end
Base.set_at!(A::AbstractTriangular, x, i, j) =
    is_stored(A, i, j) ? set_at!(A.data, x, i, j) : check_unstored(A, x, i, j)
map_parts(f, A::AbstractTriangular) = same_triangle(f(expanded(A)), A)
Base.one(A::AbstractTriangular) = same_triangle(one(expanded(A)), A)
Base.copy(A::AbstractTriangular) = same_triangle(copy(A.data), A)
Base.similar(A::AbstractTriangular, T::Type) = same_triangle(similar(A.data, T), A)
Base.adjoint(A::AbstractTriangular) = triangular(A.data', A isa Upper, A isa UnitTriangular)
Base.transpose(A::AbstractTriangular) =
    triangular(transpose(A.data), A isa Upper, A isa UnitTriangular)

# All the elements, in an array of the same kind as the stored one.
expanded(A) = wrap_like(dense(A), backing(A))
map_stored(f, A::Upper, others::Upper...) = UpperTriangular(f(map(expanded, (A, others...))...))
map_stored(f, A::Lower, others::Lower...) = LowerTriangular(f(map(expanded, (A, others...))...))
shifted(A::AbstractTriangular, λ) = map_stored(B -> shifted(B, λ), A)

Base.inv(A::AbstractTriangular) = same_triangle(A \ (one(expanded(A)) / one(eltype(A))), A)
Base.determinant(A::AbstractTriangular) = prod(main_diagonal(A))

function Base.left_divide(A::AbstractTriangular, B)
    A isa UnitTriangular || check_nonsingular(A.data)
    T = promote_type(eltype(A), eltype(B))
    S = A isa UnitTriangular ? T : field_type(T)
    return substitute(dense(S, A.data), collect(dense(S, B)), A isa Lower, A isa UnitTriangular)
end

abstract type Mirrored{T,S} <: Structured{T} end

struct Symmetric{T,S} <: Mirrored{T,S}
    data::S
    is_upper::Bool
end

struct Hermitian{T,S} <: Mirrored{T,S}
    data::S
    is_upper::Bool
end

const SelfAdjoint = Union{Hermitian,Symmetric{<:Real}}

names_upper(uplo::Char) =
    uplo == 'U' || uplo != 'L' && argument_error("a triangle is named by 'U' or 'L'")

function names_upper(uplo::Symbol)
    uplo === :U || uplo === :L || argument_error("a triangle is named by :U or :L")
    return uplo === :U
end

Symmetric(A::AbstractMatrix, uplo::Symbol=:U) = wrap_square(Symmetric, A, names_upper(uplo))
Hermitian(A::AbstractMatrix, uplo::Symbol=:U) = wrap_square(Hermitian, A, names_upper(uplo))
Symmetric(A::Mirrored, uplo::Symbol=A.is_upper ? :U : :L) = relabelled(Symmetric, A, uplo)
Hermitian(A::Mirrored, uplo::Symbol=A.is_upper ? :U : :L) = relabelled(Hermitian, A, uplo)
hermitianpart(A::AbstractMatrix, uplo::Symbol=:U) = Hermitian((A + A') / 2, uplo)
hermitianpart!(A::AbstractMatrix, uplo::Symbol=:U) =
    Hermitian(assign_exactly!(A, (A + A') / 2), uplo)

symmetric(A, uplo::Symbol=:U) = A isa Number ? A : Symmetric(A, uplo)
hermitian(A, uplo::Symbol=:U) = A isa Number ? oftype(A, real(A)) : Hermitian(A, uplo)

function relabelled(Wrapper, A, uplo)
    names_upper(uplo) == A.is_upper ||
        argument_error("a ", typeof(A), " can be wrapped again only with the triangle that it reads")
    A isa Wrapper || A isa Symmetric || isreal(main_diagonal(A.data)) ||
        argument_error("a `Symmetric` would show the imaginary parts on this matrix's diagonal")
    return wrap_square(Wrapper, A.data, A.is_upper)
end

Base.parent(A::Mirrored) = A.data

# A matrix that is an element is mirrored too.
function mirrored_block(X, Wrapper, is_upper, i, j)
    i == j && return collect(wrap_square(Wrapper, X, is_upper))
    return (i < j) == is_upper ? collect(X) : collect(Wrapper === Symmetric ? transpose(X) : X')
end

function Base.at(A::Mirrored{T}, i, j) where {T}
    x = (i <= j) == A.is_upper ? at(A.data, i, j) : at(A.data, j, i)
    x isa AbstractMatrix && return mirrored_block(x, A isa Symmetric ? Symmetric : Hermitian,
        A.is_upper, i, j)
    (A isa Symmetric || T <: Real) && return x
    return i == j ? T(real(x)) : (i < j) == A.is_upper ? x : conj(x)
end

unpaired_write(A) =
    argument_error("writing one element beside the diagonal would unbalance a ", typeof(A))

function check_diagonal_element(A, x)
    A isa Symmetric || isreal(x) || argument_error("the diagonal of a `Hermitian` has to stay real")
end

function Base.set_at!(A::Mirrored, x, i, j)
    i == j || unpaired_write(A)
    check_diagonal_element(A, x)
    return set_at!(A.data, x, i, i)
end

# A write through a view comes here with all the elements, of which only the diagonal may change.
function assign_diagonal!(A, values)
    all(tabulate((i, j) -> (i == j) | isequal(convert(eltype(A), at(values, i, j)), at(A, i, j)),
        size(A))) || unpaired_write(A)
    for i in axes(A, 1)
        set_at!(A, at(values, i, i), i, i)
    end
end

Base.assign!(A::Mirrored, values) = assign_diagonal!(A, values)
Base.conj!(A::Mirrored) = write_triangle!((i, j) -> conj(at(A.data, i, j)), A)

function write_triangle!(entry, A::Mirrored)
    is_own(i, j) = (i == j) | ((i < j) == A.is_upper)
    merged(i, j) = is_own(i, j) ? convert(eltype(A), entry(i, j)) : at(A.data, i, j)
    assign!(A.data, tabulate(merged, size(A)))
    return A
end

function Base.fill!(A::Mirrored, x)
    x == x || argument_error("a NaN does not equal its mirror image, so cannot fill a ", typeof(A))
    check_diagonal_element(A, x)
    return write_triangle!((i, j) -> x, A)
end

Base.copyto!(A::Symmetric, B::Symmetric) = copy_triangle!(A, B)
Base.copyto!(A::Hermitian, B::Hermitian) = copy_triangle!(A, B)
copy_triangle!(A, B) =
    size(A) == size(B) ? write_triangle!((i, j) -> at(B, i, j), A) : copyto!(A, dense(B))

same_symmetry(data, A, is_upper=A.is_upper) =
    wrap_square(A isa Symmetric ? Symmetric : Hermitian, data, is_upper)
map_stored(f, A::Symmetric, others::Symmetric...) = map_mirrored(f, A, others...)
map_stored(f, A::Hermitian, others::Hermitian...) = map_mirrored(f, A, others...)
map_mirrored(f, matrices...) = same_symmetry(f(map(expanded, matrices)...), matrices[1],
    fold_tuple((is_upper, A) -> is_upper | A.is_upper, false, matrices))
scaled(f, A::Hermitian, x) = x isa Real ? map_stored(f, A) : f(expanded(A))
shifted(A::Mirrored, λ) = scaled(B -> shifted(B, λ), A, λ)

Base.copy(A::Mirrored) = same_symmetry(copy(A.data), A)
Base.similar(A::Mirrored, T::Type) = same_symmetry(similar(A.data, T), A)
Base.adjoint(A::SelfAdjoint) = A
Base.transpose(A::Union{Symmetric,Hermitian{<:Real}}) = A
Base.one(A::Mirrored) = map_stored(one, A)
# Either triangle of an inverse is less accurate than their mean.
Base.inv(A::Mirrored) =
    map_stored(B -> (X = inv(B); (X + (A isa Hermitian ? X' : transpose(X))) / 2), A)
Base.exp(A::Mirrored) =
    A isa SelfAdjoint ? same_symmetry(exp(expanded(A)), A, true) : exp(expanded(A))
Base.:^(A::Mirrored, p::Integer) = same_symmetry(expanded(A)^p, A, true)
Base.determinant(A::Hermitian) = real(determinant(dense(A)))
issymmetric(::Union{Symmetric,Hermitian{<:Real}}) = true
ishermitian(::SelfAdjoint) = true
tr(A::Hermitian) = real(tr(dense(A)))
logabsdet(A::Hermitian{<:Complex}) = map(real, logabsdet(dense(A)))
