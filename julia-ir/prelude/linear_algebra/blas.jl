# `LinearAlgebra.BLAS`: the routines under their Fortran names, on the ordinary products and solves.

using LinearAlgebra
import LinearAlgebra: axpby!, axpy!, BlasComplex, BlasFloat, BlasInt, BlasReal

export asum, blascopy!, dotc, dotu, gbmv, gbmv!, gemm, gemm!, gemmt, gemmt!, gemv, gemv!, ger!,
    geru!, hemm, hemm!, hemv, hemv!, her!, her2k, her2k!, herk, herk!, hpmv!, iamax, nrm2, rot!,
    sbmv, sbmv!, scal, scal!, spmv!, spr!, symm, symm!, symv, symv!, syr!, syr2k, syr2k!, syrk,
    syrk!, trmm, trmm!, trmv, trmv!, trsm, trsm!, trsv, trsv!

public dot, get_num_threads, set_num_threads

# The runtime chooses its own threads.
set_num_threads(count::Union{Integer,Nothing}) = nothing
get_num_threads() = 1

# Options, which are letters.

function is_letter(given::AbstractChar, yes, no)
    (given == yes) | (given == no) ||
        argument_error("this BLAS option is '", yes, "' or '", no, "', but not '", given, "'")
    return given == yes
end

triangle_name(uplo) = is_letter(uplo, 'U', 'L') ? :U : :L

oriented(A, trans) = trans == 'N' ? A : is_letter(trans, 'T', 'C') ? transpose(A) : adjoint(A)

triangle(uplo, trans, diag, A) =
    oriented(triangular(A, !is_letter(uplo, 'U', 'L'), is_letter(diag, 'U', 'N')), trans)

# Vectors.

# `count` elements, `stride` apart. A negative stride starts from the far end.
function strided(count, x, stride)
    start = stride < 0 ? 1 - (count - 1) * stride : 1
    return view(vec(x), range(start; step=stride, length=count))
end

nrm2(x::AbstractArray) = norm(x)
nrm2(count::Integer, x, stride::Integer) = nrm2(strided(count, x, stride))

absolute_parts(x) = abs(real(x)) + abs(imag(x))
asum(x::AbstractArray) = sum(map(absolute_parts, x))
asum(count::Integer, x, stride::Integer) = asum(strided(count, x, stride))

iamax(x::AbstractArray) = isempty(x) ? 0 : argmax(vec(map(absolute_parts, x)))
iamax(count::Integer, x, stride::Integer) = iamax(strided(count, x, stride))

dot(arguments...) = dotc(arguments...)
dotc(x::AbstractArray, y::AbstractArray) = LinearAlgebra.dot(x, y)
dotu(x::AbstractArray, y::AbstractArray) = dotc(conj(x), y)
dotc(count::Integer, x, x_stride::Integer, y, y_stride::Integer) =
    dotc(strided(count, x, x_stride), strided(count, y, y_stride))
dotu(count::Integer, x, x_stride::Integer, y, y_stride::Integer) =
    dotu(strided(count, x, x_stride), strided(count, y, y_stride))

scal!(α::Number, x::AbstractArray) = lmul!(α, x)
scal!(count::Integer, α, x, stride::Integer) = (lmul!(α, strided(count, x, stride)); x)
scal(α::Number, x::AbstractArray) = scal!(α, copy(x))
scal(count::Integer, α, x, stride::Integer) = scal!(count, α, copy(x), stride)

axpy!(count::Integer, α, x, x_stride::Integer, y, y_stride::Integer) =
    (axpy!(α, strided(count, x, x_stride), strided(count, y, y_stride)); y)
axpby!(count::Integer, α, x, x_stride::Integer, β, y, y_stride::Integer) =
    (axpby!(α, strided(count, x, x_stride), β, strided(count, y, y_stride)); y)

blascopy!(count::Integer, x, x_stride::Integer, y, y_stride::Integer) =
    (copyto!(strided(count, y, y_stride), strided(count, x, x_stride)); y)

rot!(count::Integer, x, x_stride::Integer, y, y_stride::Integer, c, s) =
    (rotate!(strided(count, x, x_stride), strided(count, y, y_stride), c, s); (x, y))

# A matrix and a vector.

gemv!(trans, α, A, x, β, y) = mul!(y, oriented(A, trans), x, α, β)
gemv(trans, α, A, x) = α * gemv(trans, A, x)
gemv(trans, A, x) = oriented(A, trans) * x

symv!(uplo, α, A, x, β, y) = mul!(y, Symmetric(A, triangle_name(uplo)), x, α, β)
symv(uplo, α, A, x) = α * symv(uplo, A, x)
symv(uplo, A, x) = Symmetric(A, triangle_name(uplo)) * x

hemv!(uplo, α, A, x, β, y) = mul!(y, Hermitian(A, triangle_name(uplo)), x, α, β)
hemv(uplo, α, A, x) = α * hemv(uplo, A, x)
hemv(uplo, A, x) = Hermitian(A, triangle_name(uplo)) * x

trmv(uplo, trans, diag, A, x) = triangle(uplo, trans, diag, A) * x
trmv!(uplo, trans, diag, A, x) = assign_exactly!(x, trmv(uplo, trans, diag, A, x))

trsv(uplo, trans, diag, A, x) = triangle(uplo, trans, diag, A) \ x
trsv!(uplo, trans, diag, A, x) = assign_exactly!(x, trsv(uplo, trans, diag, A, x))

ger!(α, x, y, A) = mul!(A, x, y', α, true)
geru!(α, x, y, A) = mul!(A, x, transpose(y), α, true)

# Two matrices.

gemm!(trans_a, trans_b, α, A, B, β, C) = mul!(C, oriented(A, trans_a), oriented(B, trans_b), α, β)
gemm(trans_a, trans_b, α, A, B) = α * gemm(trans_a, trans_b, A, B)
gemm(trans_a, trans_b, A, B) = multiply(oriented(A, trans_a), oriented(B, trans_b))

from_side(side, A, B) = is_letter(side, 'L', 'R') ? (A, B) : (B, A)

symm!(side, uplo, α, A, B, β, C) =
    mul!(C, from_side(side, Symmetric(A, triangle_name(uplo)), B)..., α, β)
symm(side, uplo, α, A, B) = symm!(side, uplo, α, A, B, false, zero(B))
symm(side, uplo, A, B) = symm(side, uplo, true, A, B)

hemm!(side, uplo, α, A, B, β, C) =
    mul!(C, from_side(side, Hermitian(A, triangle_name(uplo)), B)..., α, β)
hemm(side, uplo, α, A, B) = hemm!(side, uplo, α, A, B, false, zero(B))
hemm(side, uplo, A, B) = hemm(side, uplo, true, A, B)

trmm(side, uplo, trans, diag, α, A, B) =
    α * multiply(from_side(side, triangle(uplo, trans, diag, A), B)...)
trmm!(side, uplo, trans, diag, α, A, B) = assign_exactly!(B, trmm(side, uplo, trans, diag, α, A, B))

function trsm(side, uplo, trans, diag, α, A, B)
    T = triangle(uplo, trans, diag, A)
    return α * (is_letter(side, 'L', 'R') ? T \ B : B / T)
end
trsm!(side, uplo, trans, diag, α, A, B) = assign_exactly!(B, trsm(side, uplo, trans, diag, α, A, B))

# Updates that leave one triangle as it is. With `adjoint`, they keep the diagonal real.

function update_triangle!(turn, uplo, α, product, β, C)
    check_same_size(C, product)
    is_upper = is_letter(uplo, 'U', 'L')
    values = tabulate(size(C)) do i, j
        x = convert(eltype(C), blended(at(product, i, j), α, at(C, i, j), β))
        own = turn === adjoint && i == j ? oftype(x, real(x)) : x
        ifelse(is_upper ? i <= j : i >= j, own, at(C, i, j))
    end
    return assign_exactly!(C, values)
end

# `A * turn(B)`, or `turn(A) * B`.
function crossed(turn, trans, A, B)
    left, right = as_columns(A), as_columns(B)
    trans == 'N' && return left * turn(right)
    is_letter(trans, 'T', 'C')
    return turn(left) * right
end

square_for(trans, A) = (n = size(A, trans == 'N' ? 1 : 2); zeros(eltype(A), n, n))

syr!(uplo, α, x, A) = syrk!(uplo, 'N', α, x, true, A)
her!(uplo, α, x, A) = herk!(uplo, 'N', α, x, true, A)

syrk!(uplo, trans, α, A, β, C) =
    update_triangle!(transpose, uplo, α, crossed(transpose, trans, A, A), β, C)
syrk(uplo, trans, α, A) = syrk!(uplo, trans, α, A, false, square_for(trans, A))
syrk(uplo, trans, A) = syrk(uplo, trans, true, A)

herk!(uplo, trans, α, A, β, C) =
    update_triangle!(adjoint, uplo, α, crossed(adjoint, trans, A, A), β, C)
herk(uplo, trans, α, A) = herk!(uplo, trans, α, A, false, square_for(trans, A))
herk(uplo, trans, A) = herk(uplo, trans, true, A)

function update_with_mirror!(turn, uplo, trans, α, A, B, β, C)
    half = weighted.(crossed(turn, trans, A, B), α)
    return update_triangle!(turn, uplo, true, half + turn(half), β, C)
end

syr2k!(uplo, trans, α, A, B, β, C) = update_with_mirror!(transpose, uplo, trans, α, A, B, β, C)
syr2k(uplo, trans, α, A, B) = syr2k!(uplo, trans, α, A, B, false, square_for(trans, A))
syr2k(uplo, trans, A, B) = syr2k(uplo, trans, true, A, B)

her2k!(uplo, trans, α, A, B, β, C) = update_with_mirror!(adjoint, uplo, trans, α, A, B, β, C)
her2k(uplo, trans, α, A, B) = her2k!(uplo, trans, α, A, B, false, square_for(trans, A))
her2k(uplo, trans, A, B) = her2k(uplo, trans, true, A, B)

gemmt!(uplo, trans_a, trans_b, α, A, B, β, C) =
    update_triangle!(transpose, uplo, α, gemm(trans_a, trans_b, A, B), β, C)
gemmt(uplo, trans_a, trans_b, α, A, B) =
    gemmt!(uplo, trans_a, trans_b, α, A, B, false, square_for(trans_a, A))
gemmt(uplo, trans_a, trans_b, A, B) = gemmt(uplo, trans_a, trans_b, true, A, B)
