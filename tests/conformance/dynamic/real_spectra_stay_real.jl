# The spectrum of a plain matrix stays real in what is made of it.
using LinearAlgebra

hopping(k) = [1.0 k; k -k]
width(levels) = maximum(levels) - minimum(levels)

function bands(ks::Vector{Float64})
    lowest = [eigen(hopping(k)).values[1] for k in ks]
    table = reduce(hcat, [eigen(hopping(k)).values for k in ks])
    λ, V = eigen(hopping(ks[1]))
    return maximum(lowest), [λ[1] 0; 0 λ[2]], table, width(λ), [λ[1], λ[2]], [λ[i]^2 for i in 1:2], λ[1], V * Diagonal(exp.(λ)) * V'
end

#? bands([0.5, 1.0, 2.0])
