# Roots, logarithms, powers and inverse trigonometric functions of any square matrix.
#
# Each is `Z * f(T) * Z'`, for a triangular `T`. As in Julia, whether the result of a real matrix is
# real depends on its eigenvalues.

sqrt(A::AbstractMatrix) = matrix_function(sqrt, A)
cbrt(A::AbstractMatrix{<:Real}) = matrix_function(cbrt, A)
log(A::AbstractMatrix) = matrix_function(log, A)
asin(A::AbstractMatrix) = matrix_function(asin, A)
acos(A::AbstractMatrix) = matrix_function(acos, A)
atan(A::AbstractMatrix) = matrix_function(atan, A)
asinh(A::AbstractMatrix) = matrix_function(asinh, A)
acosh(A::AbstractMatrix) = matrix_function(acosh, A)
atanh(A::AbstractMatrix) = matrix_function(atanh, A)
asec(A::AbstractMatrix) = acos(inv(A))
acsc(A::AbstractMatrix) = asin(inv(A))
acot(A::AbstractMatrix) = atan(inv(A))
asech(A::AbstractMatrix) = acosh(inv(A))
acsch(A::AbstractMatrix) = asinh(inv(A))
acoth(A::AbstractMatrix) = atanh(inv(A))
asind(A::AbstractMatrix) = rad2deg.(asin(A))
acosd(A::AbstractMatrix) = rad2deg.(acos(A))
atand(A::AbstractMatrix) = rad2deg.(atan(A))

function ^(A::AbstractMatrix, p::Number)
    p isa Real || return exp(p * log(A))
    T = promote_type(working_type(A), typeof(p))
    return matrix_function(^, eltype(A) === T ? A : convert(AbstractArray{T}, A), real(T)(p))
end

# Structured matrices extend it.
function_value(X, A) = wrap_like(X, backing(A))

# The others are complex in Julia, unless the matrix is Hermitian.
is_usually_real(f) = f === sqrt || f === log || f === (^)

function matrix_function(f, A, parameters...)
    eltype(A) <: Real && f !== cbrt && expect_real()
    checksquare(A)
    B = as_floats(A)
    X, is_real = complex_function(f, B, parameters...)
    return function_value(real_if(f === cbrt || is_real, eltype(B), X), A)
end

# The value, and whether it is real if `A` is.
function complex_function(f, A, parameters...)
    value, is_real = underived(function_of_spectrum, f, A, parameters...)
    along_power(X, X̄) = sum(conj.(X * complex_function(log, A)[1]) .* X̄)
    back(X, X̄) = (conjugate_transpose(function_slope(f, A, X̄', parameters...)),
        map(_ -> along_power(X, X̄), parameters)...)
    return ruled(back, value, A, parameters...), is_real
end

# The derivative along `E` is the upper right block of `f([A E; 0 A])`. In the basis of the Schur
# form that is triangular, so no eigenvalue is rounded across a branch cut.
function function_slope(f, A, E, parameters...)
    (; T, Z), n = underived(A -> triangular_form(lapack_schur(A)), A), size(A, 1)
    own, across = with_slopes_of(Z' * A * Z, T), Z' * E * Z
    blocks = tabulate((2n, 2n)) do i, j
        (i <= n) == (j <= n) ? at(own, mod1(i, n), mod1(j, n)) :
        i <= n ? at(across, i, j - n) : zero(eltype(T))
    end
    return Z * block_of(complex_function(f, blocks, parameters...)[1], 0, n, (n, n)) * Z'
end

function function_of_spectrum(f, A, parameters...)
    if f === (^)
        isinteger(parameters[1]) && return complex(A^Int(parameters[1])), true
        eltype(A) <: Real && is_zero_where(!=, A) && any(main_diagonal(A) .< 0) &&
            throw(DomainError(parameters[1], "this diagonal matrix has a negative element"))
    end
    A == A' && return hermitian_function(f, A, parameters...)
    (; T, Z, values) = triangular_form(lapack_schur(A))
    is_real = is_usually_real(f) && !any(x -> isreal(x) & (real(x) < 0), values)
    return Z * of_triangle(f, T, parameters...) * Z', is_real
end

function hermitian_function(f, A, parameters...)
    given, V = lapack_hermitian(A, true, axes(A, 1), true)
    # As in Julia, a root takes a rounding error below zero for zero.
    noise = length(given) * eps(eltype(given)) * maximum(abs, given; init=zero(eltype(given)))
    values = f === sqrt ? map(x -> ifelse(-noise <= x < 0, zero(x), x), given) : given
    is_real = all(x -> has_real_value(f, x), values)
    f === atanh && !is_real && throw(DomainError(maximum(abs, values), "an eigenvalue lies beyond 1"))
    scalar(x) = of_eigenvalue(f, complex(x), parameters...)
    X = (V .* transpose(scalar.(values))) * V'
    is_diagonal = is_zero_where(!=, A)
    result = tabulate(size(X)) do i, j
        is_diagonal ? ifelse(i == j, scalar(real(at(A, i, i))), zero(eltype(X))) :
        is_real ? (at(X, i, j) + conj(at(X, j, i))) / 2 : at(X, i, j)
    end
    return result, is_real
end

has_real_value(f, x) = f === asin || f === acos || f === atanh ? abs(x) <= 1 :
                       f === acosh ? x >= 1 : f === atan || f === asinh || f === cbrt || x >= 0

of_eigenvalue(f, z, parameters...) = f(z, parameters...)
of_eigenvalue(::typeof(cbrt), z) = isreal(z) ? complex(cbrt(real(z))) : z^inv(oftype(real(z), 3))

# Functions of a complex upper triangle.

plus_identity(x, T) = tabulate((i, j) -> i == j ? x + at(T, i, j) : at(T, i, j), size(T))
triangular_quotient(A, B) = substitute(B, A, false, false)
root_beside_one(T) = of_triangle(sqrt, plus_identity(1, T))

function of_triangle(::typeof(sqrt), T)
    U = collect(T)
    for j in axes(U, 2)
        root = sqrt(at(U, j, j))
        set_at!(U, root, j, j)
        for i in j-1:-1:1
            rest = at(U, i, j)
            x = iszero(rest) ? rest : rest / (at(U, i, i) + root)
            set_at!(U, x, i, j)
            for k in 1:i-1
                set_at!(U, at(U, k, j) - at(U, k, i) * x, k, j)
            end
        end
    end
    return U
end

# `V` is the square of `U`.
function of_triangle(::typeof(cbrt), T)
    U, V = zero(T), zero(T)
    for j in axes(U, 2)
        b = of_eigenvalue(cbrt, at(T, j, j))
        set_at!(U, b, j, j)
        set_at!(V, b * b, j, j)
        for i in j-1:-1:1
            a, square, cube = at(U, i, i), zero(b), zero(b)
            for k in i+1:j-1
                square += at(U, i, k) * at(U, k, j)
                cube += at(U, i, k) * at(V, k, j)
            end
            rest = at(T, i, j) - a * square - cube
            x = iszero(rest) ? rest : rest / (a * a + a * b + b * b)
            set_at!(U, x, i, j)
            set_at!(V, (a + b) * x + square, i, j)
        end
    end
    return U
end

# Gauss's rule of seven points on the interval from -1 to 1: those from the middle on, with weights.
const GAUSS_POINTS = (0.0, 0.4058451513773972, 0.7415311855993945, 0.9491079123427585)
const GAUSS_WEIGHTS = (0.4179591836734694, 0.3818300505051189, 0.2797053914892766, 0.1294849661688697)

# Square roots bring `T` close to `I + X`. Its logarithm is the mean of `X / (I + t * X)` for `t` up to 1.
function of_triangle(::typeof(log), T)
    R, logs = real(eltype(T)), log.(main_diagonal(T))
    offset(U, scale) = tabulate((i, j) -> i == j ? expm1(at(logs, i) / scale) : at(U, i, j), size(U))
    U, scale, is_regular = T, one(R), all(isfinite, logs)
    X = offset(U, scale)
    while is_regular & (largest_sum(X, 1) > 0.25f0) & (scale < 1f30)
        U, scale = of_triangle(sqrt, U), 2 * scale
        X = offset(U, scale)
    end
    total = zero(X)
    for k in -3:3
        t, weight = R((1 + sign(k) * GAUSS_POINTS[abs(k)+1]) / 2), R(GAUSS_WEIGHTS[abs(k)+1] / 2)
        total = total .+ weight .* triangular_quotient(X, plus_identity(1, t .* X))
    end
    factor = ifelse(is_regular, scale, R(NaN))
    return tabulate((i, j) -> i == j ? at(logs, i) : factor * at(total, i, j), size(T))
end

function of_triangle(::typeof(^), T, p)
    whole = floor(p)
    p - whole == 0.5f0 && return T^Int(whole) * of_triangle(sqrt, T)
    any(iszero, main_diagonal(T)) && throw(DomainError(p, "this singular matrix has no such power"))
    return T^Int(whole) * exponential((p - whole) .* of_triangle(log, T))
end

of_triangle(::typeof(asin), T) = -im .* of_triangle(log, im .* T .+ root_beside_one(-(T * T)))
of_triangle(::typeof(acos), T) = -im .* of_triangle(log, T .+ im .* root_beside_one(-(T * T)))
of_triangle(::typeof(atan), T) = im .* of_triangle(atanh, -im .* T)
of_triangle(::typeof(asinh), T) = of_triangle(log, T .+ root_beside_one(T * T))

# Adding zero puts a negative quotient above the logarithm's cut, where Julia has it.
function of_triangle(::typeof(atanh), T)
    quotient = triangular_quotient(plus_identity(1, T), plus_identity(1, -T))
    return of_triangle(log, quotient .+ zero(eltype(T))) ./ 2
end

function of_triangle(::typeof(acosh), T)
    root(x) = of_triangle(sqrt, plus_identity(x, T) ./ 2)
    return 2 .* of_triangle(log, root(1) .+ root(-1))
end
