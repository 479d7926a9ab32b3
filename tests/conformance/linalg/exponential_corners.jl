# The exponential of badly scaled, diagonal, symmetric and non-finite matrices.
using LinearAlgebra

orders(A::Matrix{Float64}) = (E = exp(A); (log.(abs.(E)), issymmetric(E)))
single(A::Matrix{ComplexF32}) = exp(A)

#? orders([1 1e12 0; 1e-12 2 1e-9; 0 1e9 -1])
#? orders([0.3 0.7 -2; 0.7 1.1 0.9; -2 0.9 4])
#? orders([-Inf 0 0; 0 700 0; 0 0 Inf])
#? orders([1 NaN 0; 0 1 0; 0 0 1])
#? orders([-1e-3 1e-3 0; 0 -1e-3 1e-3; 0 0 0])
#? orders([-30 30 0; 1 -31 30; 0 1 -1.0])
#? orders(zeros(0, 0))
#? single(ComplexF32[3im 2; -1 0.5])
