using LinearAlgebra

# Only the upper triangle of a definite one counts.
matrix(is_definite, n) = randn(n, n) ./ sqrt(n) + (is_definite ? 6 : 0) * I
pages(is_definite, n) = stack([matrix(is_definite, n) for _ in 1:1000])

on_each(f, A::Matrix) = f(A)

function on_each(f, pages)
    total = 0.0
    for k in axes(pages, 3)
        total += sum(part -> sum(abs, part), f(pages[:, :, k]))
    end
    return total
end

# Of the vectors, only some sizes are compared, since rounding may change a sign.
by_lu(A) = (F = lu(A); (F.factors, F.p))
by_cholesky(A) = (diag(cholesky(Symmetric(A)).U),)
by_qr(A) = (qr(A).factors,)
by_svd(A) = (F = svd(A); (F.S, abs.(F.U[:, 1]), abs.(F.Vt[1, :])))
by_symmetric_eigen(A) = (F = eigen(Symmetric(A)); (F.values, abs.(F.vectors[:, end])))
by_general_eigen(A) = (F = eigen(A); (abs.(F.values), abs.(F.vectors[:, end])))
by_inv(A) = (inv(A),)
by_solve(A) = (A \ A[1, :],)
by_exp(A) = (exp(A),)
