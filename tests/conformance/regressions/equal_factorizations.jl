using LinearAlgebra

compared(F, G) = (F == G, isequal(F, G))
spectra(A::Matrix{Float64}, B::Matrix{Float32}) = compared(eigen(Symmetric(A)), eigen(Symmetric(B)))
alike(A::Matrix{Float64}) = compared(lu(A), lu(A)), compared(cholesky(A), cholesky(2A))
of_one_type(A::Matrix{Float64}) = compared(eigen(Symmetric(A)), eigen(Symmetric(A)))

#? spectra([3.0 0.0; 0.0 4.0], Float32[3 0; 0 5])
#? alike([2.0 1.0; 1.0 2.0])
#? of_one_type([2.0 1.0; 1.0 2.0])
