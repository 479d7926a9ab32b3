# A hook tests the cotangent that reaches it, and not the value.
# Expected values come from pullback_that_throws.reference.txt.
using Zygote

positive(dy) = all(dy .> 0) ? dy : error("a slope is not positive")

whole(v::Vector{Float64}, k::Float64) = gradient(v -> k * sum(Zygote.hook(positive, v)), v)[1]
each(v::Vector{Float64}, k::Float64) = gradient(v -> k * sum(Zygote.hook.(positive, v)), v)[1]

function in_turn(v::Vector{Float64}, k::Float64)
    return gradient(v -> k * foldl((sum, x) -> Zygote.hook(positive, sum + x), v; init=0.0), v)[1]
end

#? whole([-1.0, -2], 3.0)
#? whole([1.0, 2], -3.0)
#? each([-1.0, -2], 3.0)
#? each([1.0, 2], -3.0)
#? in_turn([-1.0, -2], 3.0)
#? in_turn([1.0, 2], -3.0)
