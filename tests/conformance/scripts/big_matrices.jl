# Products and solves keep the precision of their elements.
using LinearAlgebra

function hilbert(n)
    A = Matrix{Rational{BigInt}}(undef, n, n)
    for i in 1:n, j in 1:n
        A[i, j] = 1 // (i + j - 1)
    end
    return A
end

A = hilbert(12)
println(sum(A \ ones(Int, 12)), " ", det(BigInt[0 3 1; 4 6 7; 1 0 5]^15))
println(norm(float(A) * fill(big(1) / 3, 12) - A * fill(1 // 3, 12)) < 1e-70)
