using LinearAlgebra

# `Nothing[1]` would make a vector of that type, if the field were read before it is set.
mutable struct Fit
    weights
end

function first_weight(v::Vector{Float64}, is_set::Bool)
    fit = Fit(Nothing)
    is_set && (fit.weights = copy(2I) * v)
    return fit.weights[1] + 1
end

#? first_weight([1.5, 2.0], true)
#? first_weight([1.5, 2.0], false)
