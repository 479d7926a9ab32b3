# The start of each name says which pass it is for. `v` has 200 elements, and `M` is 40 by 40.

using LinearAlgebra

const Floats = Vector{Float64}
const Grid = Matrix{Float64}

function collatz(x)
    trips = 0
    while x > 1
        x = iseven(x) ? x ÷ 2 : 3x + 1
        trips += 1
    end
    return trips
end

# The number of elements is no multiple of a tile.
tiled_escape_times(v::Floats, M::Grid, n::Int) = [collatz(i * j + n) for i in 1:37, j in 1:31]

function tiled_first_error(v::Floats, M::Grid, n::Int)
    return [v[collatz(i + 3n) + 2n] + something(findfirst(==(i), v), 0) for i in 1:1100]
end

single_escape_times(v::Floats, M::Grid, n::Int) = [collatz(i * j + n) for i in 1:7, j in 1:5]

single_first_error(v::Floats, M::Grid, n::Int) = [v[collatz(i + 3n) + 9n] for i in 1:35]

function native_recurrence(v::Floats, M::Grid, n::Int)
    A = copy(M)
    for step in 1:(20 + n)
        A = circshift(A, (1, 2)) .+ v[10step] .- maximum(A; dims=1)
    end
    return A
end

function proved_under_branches(v::Floats, M::Grid, n::Int)
    total = 0.0
    for i in 1:200
        i != 1 && (total += v[i - 1])
        i + 3 > 200 || (total -= v[i + 3])
    end
    return total + (1 <= n <= 200 ? v[n] : 0.0)
end

function proved_in_a_triangle(v::Floats, M::Grid, n::Int)
    total = 0.0
    for k in 1:39, i in (k + 1):40, j in 1:(i - k)
        total += M[i, k] - M[j + k, i - j]
    end
    return total
end

proved_root_of_squares(v::Floats, M::Grid, n::Int) = sqrt(sum(abs2, v .- n) / length(v) + 1e-5)
proved_log_of_exponentials(v::Floats, M::Grid, n::Int) = sum(log.(sum(exp.(M ./ n); dims=1)))
proved_by_guards(v::Floats, M::Grid, n::Int) = sum(x -> x > 0 ? log(x) : sqrt(-x), v .- n)
proved_by_clamping(v::Floats, M::Grid, n::Int) = sum(x -> acos(clamp(x / n, -1, 1)), v)
proved_finite_angles(v::Floats, M::Grid, n::Int) = sum(k -> sin(2π * k / 200) * v[k], 1:200)
proved_whole_power(v::Floats, M::Grid, n::Int) = sum((v .- n) .^ 3.0) + sum((v .^ 4) .^ 0.3)

function proved_probabilities(v::Floats, M::Grid, n::Int)
    p = @. 1 / (1 + exp(n - v))
    return sum(@. log(p) + log(1 - p) + log1p(-p))
end

function proved_by_induction(v::Floats, M::Grid, n::Int)
    total = 0.0
    for x in v
        total += (x - n)^2
    end
    return sqrt(total)
end

bounded_by_clamping(v::Floats, M::Grid, n::Int) = v[clamp(20n, 1, 200)] + v[ifelse(n % 9 <= 0, 1, n % 9)]
unproved_by_a_low_clamp(v::Floats, M::Grid, n::Int) = v[clamp(20n, 0, 200)]
unproved_by_a_high_clamp(v::Floats, M::Grid, n::Int) = v[clamp(20n, 1, 201)]
unproved_by_a_strict_test(v::Floats, M::Grid, n::Int) = v[ifelse(n % 9 < 0, 1, n % 9)]
unproved_product(v::Floats, M::Grid, n::Int) = sqrt(sum(v .* (v .+ n)))
unproved_by_another_element(v::Floats, M::Grid, n::Int) =
    (w = v .+ n; sum(sqrt, ifelse.(w .> 0, reverse(w), 0.0)))
unproved_overflow(v::Floats, M::Grid, n::Int) = sin(exp(60.0 * n))

# The conditions would imply the bounds, if integers did not wrap around.
function unproved_with_wrapping(v::Floats, M::Grid, n::Int)
    i = typemax(Int) - n
    return i + 5 <= 200 && i >= 1 ? v[i] : 0.0
end

function unproved_by_one(v::Floats, M::Grid, n::Int)
    total = 0.0
    for k in 1:39, i in (k + 1):41
        i > n && (total += M[i, k])
    end
    return total
end

positive_definite(n, T) = [T(i == j ? 3 + i % 5 : 1 / (1 + (i - j)^2)) for i in 1:n, j in 1:n]

# Enough rows for several stages, and a last block that is not full.
function blocked_large(v::Floats, M::Grid, n::Int)
    U = cholesky(Symmetric(positive_definite(530, Float64) + n * I)).U
    return Matrix(U), U \ [sin(i * j) for i in 1:530, j in 1:33]
end

function blocked_other_triangle_is_ignored(v::Floats, M::Grid, n::Int)
    L = [i < j ? NaN : i == j ? Inf : M[i, j] / 999 for i in 1:40, j in 1:40]
    return UnitLowerTriangular(L) \ v[1:40]
end

# The rare work is large enough for XLA to split it between threads, which a native loop cannot.
function native_with_rare_work(v::Floats, M::Grid, n::Int)
    w, total = zeros(200_000), 0.0
    for step in 1:(100 + n)
        total += w[1000step]
        if v[step] > 95
            for i in eachindex(w)
                w[i] = sqrt(abs(w[i] + i))
            end
        end
    end
    return total, w[1], w[end]
end

# The last `-n` of 40,000 elements are negative, and each tells its position.
signed_position(k, n) = k > 40_000 + n ? -float(k) : float(k)
searched_vector(v::Floats, M::Grid, n::Int) = sum(sqrt.(signed_position.(1:40_000, n)))
searched_short_columns(v::Floats, M::Grid, n::Int) =
    sum([log(signed_position(i + 5(j - 1), n)) for i in 1:5, j in 1:8000])
searched_long_columns(v::Floats, M::Grid, n::Int) =
    sum([log(signed_position(i + 200(j - 1), n)) for i in 1:200, j in 1:200])
