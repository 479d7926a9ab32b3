# Smooth functions that are put together from eigenvectors or singular vectors, at equal values.

using LinearAlgebra, Zygote

weights_for(A) = [sin(i + 3j) for i in axes(A, 1), j in axes(A, 2)]
slope_of(f, A) = gradient(A -> (B = f(A); real(sum(weights_for(B) .* B))), A)[1]
agree(f, g, A; rtol=1e-8) = isapprox(slope_of(f, A), slope_of(g, A); rtol)

# The points are made at run time, and only the first keeps its ties exact.
function tied(x, values, turn)
    Q = Matrix(qr(I + turn * reshape(x[1:9], 3, 3)).Q)
    return Q * Diagonal(values) * Q'
end

const TIES = ([1, 1, 1.0], [2, 2, 5.0], [0, 0, 0.0], [0, 0, 3.0], [1, 1 + 1e-9, 2], [1e-20, 0, 3e-20])

through_eigen(f, A) = ((λ, V) = eigen(Hermitian(A)); V * Diagonal(f.(λ)) * V')
exp_by_eigen(A) = through_eigen(exp, A)
exp_directly(A) = exp(Matrix(Hermitian(A)))
through_svd(f, A) = (F = svd(A); F.U * Diagonal(f.(F.S)) * F.Vt)

function assert_a_function_of_eigenvalues(x)
    for k in 1:6, turn in 0:1
        @assert agree(exp_by_eigen, exp_directly, tied(x, TIES[k], turn))
    end
end

function assert_a_function_of_singular_values(x)
    for k in 1:6, turn in 0:1
        A = [tied(x, TIES[k], turn); zeros(1, 3)]
        @assert agree(A -> through_svd(s -> s + s^3, A), A -> A + A * A' * A, A)
    end
end

function assert_complex_and_single_precision(x)
    A = tied(x, [2, 2, 5.0], 1)
    @assert agree(A -> (1 + 2im) * exp_by_eigen(A), A -> (1 + 2im) * exp_directly(A), complex(A))
    @assert agree(A -> (1 + 2im) * through_svd(identity, A), A -> (1 + 2im) * A, im * A[1:2, :])
    @assert agree(exp_by_eigen, exp_directly, Float32.(A); rtol=1e-4)
end

function assert_ties_in_loops_and_maps(x)
    A = tied(x, [0.5, 0.5, 0.25], 1)
    function repeated(f, A)
        for _ in 1:2+(x[1] > 9)
            A = f(A) / 2
        end
        return A
    end
    @assert agree(A -> repeated(exp_by_eigen, A), A -> repeated(exp_directly, A), A)
    lanes(f, A) = [f(A + Diagonal([t, 0, 0]))[1, 2] for t in 0.0:2.0]
    @assert agree(A -> lanes(exp_by_eigen, A), A -> lanes(exp_directly, A), A)
end

function assert_two_factorisations_give_no_wrong_number(x)
    apart(A) = (V = eigvecs(Hermitian(A)); V * Diagonal(exp.(eigvals(Hermitian(A)))) * V')
    @assert agree(apart, exp_directly, tied(x, [1, 2, 5.0], 1))
    @assert any(isnan, slope_of(apart, tied(x, [2, 2, 5.0], 1)))
    A = tied(x, [2, 2, 5.0], 1)
    curvature(f) = hessian(t -> f(A .+ t .* weights_for(A)), 0.0)
    @assert curvature(B -> sum(abs2, svdvals(B))) ≈ curvature(B -> sum(abs2, B))
    @assert isnan(curvature(B -> dot(svdvals(B), svdvals(B))))
    # A second one without ties does no harm.
    scaled(f) = B -> f(B) * maximum(eigvals(Hermitian(B + Diagonal([0, 1, 3]))))
    @assert agree(scaled(exp_by_eigen), scaled(exp_directly), A)
end

function assert_no_number_without_a_derivative(x)
    A = tied(x, [2, 2, 5.0], 1)
    @assert any(isnan, slope_of(A -> eigvecs(Symmetric(A))[:, 1] .^ 2, A))
    @assert all(isfinite, slope_of(A -> eigvecs(Symmetric(A))[:, 3] .^ 2, A))
    @assert any(isnan, gradient(A -> maximum(real.(eigvals(A))), [1 1; 0 1] .+ 0 * x[1])[1])
    # Limits are taken only once, and only within one trip of a loop.
    @assert isnan(hessian(t -> exp_by_eigen(A .+ t .* weights_for(A))[1, 2], 0.0))
    function carried(A)
        λ, V = ones(3), one(A)
        for _ in 1:1+(x[1] > 9)
            λ, V = eigen(Symmetric(A * λ[1]))
        end
        return V * Diagonal(exp.(λ)) * V'
    end
    @assert any(isnan, slope_of(carried, A))
end
