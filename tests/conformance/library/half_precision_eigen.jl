# In half precision, eigenvalues are sorted before they are rounded, and are real if they can be.
using LinearAlgebra

function kinds(parts::Matrix{Float64}, tilt::Float64)
    F = eigen(ComplexF16.(parts .* (1 + tilt * im)))
    return eltype(F.values) <: Real, eltype(F.vectors) <: Real, ComplexF64.(F.values)
end

function close_real_parts(gap::Float64)
    A = ComplexF16[1+2im gap 0; gap 2+2im 0; 0 0 1+im]
    return Float64.(imag.(eigen(A).values))
end

#? kinds([3.0 0; 0 5], 0.0)
#? kinds([3.0 0; 0 5], 1.0)
#? kinds([3.0 1; 0 5], 0.0)
#? kinds([1.0 2; -2 1], 0.5)
#? close_real_parts(0.005)
