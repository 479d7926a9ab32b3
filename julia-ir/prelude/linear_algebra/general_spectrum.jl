# The eigenvalues and eigenvectors of any square matrix. Our own method takes QR steps with two shifts
# on its Hessenberg form.
#
# As in Julia, the result is real or complex depending on the values. It is a union, which `abs.`
# or `real` brings back to one type.

const MOST_STEPS_PER_EIGENVALUE = 60

# The similarity that rotates `g` in row `i + 1` into `f` in row `i`. Gives what `f` becomes.
function rotate_similarly!(H, i, f, g)
    G, r = givens(f, g, i, i + 1)
    rmul!(lmul!(G, H), G')
    return r
end

# Clears column `j` from row `bottom` up to its subdiagonal.
function clear_column!(H, j, bottom)
    for i in bottom-1:-1:j+1
        rotate_similarly!(H, i, H[i, j], H[i+1, j])
        H[i+1, j] = 0
    end
end

# Where the block that ends at `high` starts, once a negligible coupling is cut.
function cut_block!(H, high)
    for k in high:-1:2
        nearby = abs(H[k, k]) + abs(H[k-1, k-1])
        if abs(H[k, k-1]) <= eps(typeof(nearby)) * (iszero(nearby) ? one(nearby) : nearby)
            H[k, k-1] = 0
            return k
        end
    end
    return 1
end

# The shifts are the eigenvalues of the last 2×2 block. A displacement breaks a cycle.
function double_shift_step!(H, low, high, is_displaced)
    shift = is_displaced * (abs(H[high, high-1]) + abs(H[high-1, high-2]))
    a, d = H[high-1, high-1] + shift - H[low, low], H[high, high] + shift - H[low, low]
    below = H[low+1, low]
    x = a * d - H[high-1, high] * H[high, high-1] + H[low, low+1] * below
    y = below * (H[low+1, low+1] - H[low, low] - a - d)
    rotate_similarly!(H, low, x, rotate_similarly!(H, low + 1, y, below * H[low+2, low+1]))
    for j in low:high-2
        clear_column!(H, j, min(j + 3, high))
    end
end

function block_eigenvalues(H, k)
    middle, half_gap = (H[k, k] + H[k+1, k+1]) / 2, (H[k, k] - H[k+1, k+1]) / 2
    root = sqrt(complex(half_gap^2 + H[k, k+1] * H[k+1, k]))
    return middle - root, middle + root
end

function complex_spectrum(A, balancing)
    prefers_lapack(eltype(A), true) && return lapack_general(A, balancing, false)[1]
    # The diagonal of a triangular matrix must come out exactly.
    upper = istril(A) ? permutedims(A) : A
    B, n = rescaled(upper, inv.(underived(balancing_scales, upper))), size(A, 1)
    largest = maximum(abs, Core.detach(B); init=zero(real(eltype(B))))
    scale = iszero(largest) ? one(largest) : ldexp(one(largest), exponent(largest))
    H = B ./ scale
    needs_rule(H) || return reduce_to_blocks!(H) .* scale
    return with_spectrum_rule(underived(values_and_vectors, H)..., H)[1] .* scale
end

# Leaves blocks of one or two rows on the diagonal, and gives their eigenvalues. Any rows below the
# square collect the rotations.
function reduce_to_blocks!(H)
    n = size(H, 2)
    values = zeros(complex(eltype(H)), n)
    for j in 1:n-2
        clear_column!(H, j, n)
    end
    high, steps = n, 0
    while high >= 1
        low = cut_block!(H, high)
        if low < high - 1
            steps += 1
            steps <= MOST_STEPS_PER_EIGENVALUE * n || error("the eigenvalues did not converge")
            double_shift_step!(H, low, high, steps % 10 == 0)
        else
            pair = low == high ? complex.((H[low, low], H[low, low])) : block_eigenvalues(H, low)
            values[low], values[high] = pair
            high, steps = low - 1, 0
        end
    end
    return values
end

# For the derivative of the values.
function values_and_vectors(A)
    prefers_lapack(eltype(A), true) && return lapack_general(A, 'B', true)
    n = size(A, 1)
    stacked = vcat(A, identity_matrix(eltype(A), n))
    values = reduce_to_blocks!(stacked)
    H = collect(complex.(stacked))
    for k in 1:n-1
        iszero(H[k+1, k]) || split_block!(H, k, values[k])
    end
    X = block_of(H, n, 0, (n, n)) * triangular_eigenvectors(block_of(H, 0, 0, (n, n)))
    return values, X ./ column_norms(X)'
end

# Rotates the eigenvector of `value` into the first place. Either row of the block gives that.
function split_block!(H, k, value)
    first, second = (H[k, k+1], value - H[k, k]), (value - H[k+1, k+1], H[k+1, k])
    rotate_similarly!(H, k, (sum(abs, first) > sum(abs, second) ? first : second)...)
    H[k+1, k] = 0
end

function triangular_eigenvectors(H)
    T, n = eltype(H), size(H, 1)
    Y, values, smallest = identity_matrix(T, n), main_diagonal(H), T(eps(real(T)))
    for i in n-1:-1:1
        sums = transpose(Y) * row_at(H, i)
        Y[i, :] = tabulate((n,)) do j
            gap = at(values, j) - at(values, i)
            j > i ? at(sums, j) / ifelse(abs(gap) < abs(smallest), smallest, gap) : T(i == j)
        end
    end
    return Y
end

# Both triangles move the eigenvalues, also of a matrix that happens to be Hermitian.
function real_spectrum(A)
    needs_rule(A) || return eigvals(Hermitian(A))
    return with_spectrum_rule(underived(diagonalized, A)..., A)[1]
end

eigenvalue_order(x) = x isa Real ? x : reim(x)
balancing_letter(permute, scale) = permute ? (scale ? 'B' : 'P') : (scale ? 'S' : 'N')

function eigvals(A::AbstractMatrix; permute::Bool=true, scale::Bool=true, sortby=eigenvalue_order)
    n = checksquare(A)
    check_finite(A)
    B = as_floats(A)
    values = ishermitian(B) ? Core.reshape(real_spectrum(B), (n,)) :
             plain_values(eltype(B), Core.reshape(complex_spectrum(B, balancing_letter(permute, scale)), (n,)))
    return sorted_by(sortby, values)
end

plain_values(T, values) = real_if(isreal(values), T, values)

function eigen(A::AbstractMatrix; permute::Bool=true, scale::Bool=true, sortby=eigenvalue_order)
    eltype(A) <: Real && expect_real()
    checksquare(A)
    check_finite(A)
    F = unsorted_eigen(as_floats(A), balancing_letter(permute, scale))
    return Core.call_on_each_type(F -> rounded_pairs(A, sorted_pairs(sortby, F)), F)
end

rounded_pairs(A, F) = Eigen(in_precision_of(A, F.values), in_precision_of(A, F.vectors))

# In half precision, the values and the vectors of a complex matrix are each real if they can be.
function rounded_pairs(A::AbstractMatrix{Complex{Float16}}, F)
    rounded(part) = real_if(isreal(part), Float16, in_precision_of(A, part))
    return Core.call_on_each_type(rounded(F.values)) do values
        Core.call_on_each_type(vectors -> Eigen(values, vectors), rounded(F.vectors))
    end
end

function unsorted_eigen(A, balancing)
    T, n = eltype(A), size(A, 1)
    square(values, vectors) = Eigen(Core.reshape(values, (n,)), Core.reshape(vectors, (n, n)))
    T <: Complex && !needs_rule(A) && isdiag(A) &&
        return square(main_diagonal(A), identity_matrix(real(T), n))
    ishermitian(A) && return square(with_vectors_rule(underived(hermitian_pairs, A)..., A)...)
    values, vectors = with_vectors_rule(underived(lapack_general, A, balancing, true)..., A)
    return T <: Real && isreal(values) ? square(real(values), real(vectors)) : square(values, vectors)
end

hermitian_pairs(A) =
    isdiag(A) ? (real(main_diagonal(A)), identity_matrix(eltype(A), size(A, 1))) :
    lapack_hermitian(A, true, axes(A, 1), true)

# The sign of the largest element in each column.
function leading_phases(X)
    sizes = abs2.(Core.detach(X))
    return tabulate(j -> sign(at(X, heaviest_from(column_at(sizes, j), 1), j)), (size(X, 2),))
end

# Nearby, each vector keeps its length, and the phase of its largest element.
function with_vectors_rule(given, vectors, A)
    needs_rule(A) || return given, vectors
    values, X = with_spectrum_rule(given, vectors, A)
    turns = conj.(leading_phases(X)) .* leading_phases(vectors)
    return values, X .* transpose(turns) ./ Core.sqrt.(sum(abs2, X; dims=1))
end

# A triangle's eigenvalues are in the order of its diagonal.

const HasPlainSpectrum = Union{Diagonal{<:Number},Bidiagonal,AbstractTriangular}

eigvals(A::HasPlainSpectrum; permute::Bool=true, scale::Bool=true) = main_diagonal(A)

function eigen(A::HasPlainSpectrum; permute::Bool=true, scale::Bool=true, sortby=nothing)
    check_finite(main_diagonal(A))
    values = float(main_diagonal(A))
    A isa Diagonal && return sorted_pairs(sortby, Eigen(values, identity_matrix(eltype(values), size(A, 1))))
    B, is_lower = dense(eltype(values), A), A isa Bidiagonal ? !A.is_upper : A isa Lower
    X = is_lower ? rot180(triangular_eigenvectors(rot180(B))) : triangular_eigenvectors(B)
    sizes = A isa Bidiagonal ? Core.sqrt.(sum(abs2, X; dims=1)) : maximum(pivot_weight, X; dims=1)
    return sorted_pairs(sortby, Eigen(values, X ./ sizes))
end
