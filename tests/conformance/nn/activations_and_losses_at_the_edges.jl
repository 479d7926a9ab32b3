# Zeros, far tails, and arguments that a loss refuses.
using Flux

kept_sign(v::Vector{Float32}) = (signbit.(relu.(v)), signbit.(relu6.(v)))
far_tail(v::Vector{Float32}) = (gelu_erf.(v) .== 0, gradient(v -> sum(softsign.(v)), v)[1] .* v .^ 2)
cross(p::Vector{Float64}, y::Vector{Float64}) = Flux.crossentropy(p, y; eps=0)
count_slope(p::Vector{Float64}, y::Vector{Float64}) = gradient(p -> Flux.poisson_loss(p, y), p)[1]
smoothed(y::Matrix{Float64}, dims::Int) = Flux.label_smoothing(y, 0.1; dims)

#? kept_sign(Float32[-1, -0.0, 0, 1])
#? far_tail(Float32[-1f6, -100, 1, 1f5])
#? cross([0.0, 1.0], [0.0, 1.0])
#? cross([-0.5, 1.0], [0.0, 1.0])
#? count_slope([0.0, 2.0], [0.0, 3.0])
#? smoothed([1.0 0; 0 1; 0 0], 1)
#? smoothed([1.0 0; 0 1; 0 0], 2)
