# A chemist balances a reaction from the null space of its element matrix.
using LinearAlgebra

const ATOMIC_MASS = (C=12.011, H=1.008, O=15.999)

function balance(composition::Matrix{Int})
    A = float(composition)
    size(A, 2) - rank(A) == 1 || throw(ArgumentError("the reaction is not unique"))
    ν = nullspace(A)[:, 1]
    ν ./= ν[1]
    coefficients = round.(Int, 2ν)
    coefficients .÷= gcd(coefficients)
    masses = A' * collect(values(ATOMIC_MASS))
    return coefficients, isapprox(coefficients ⋅ masses, 0; atol=1e-9)
end

#? balance([1 0 -1 0; 4 0 0 -2; 0 2 -2 -1])
