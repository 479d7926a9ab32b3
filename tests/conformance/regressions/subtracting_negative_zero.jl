# Each of these turns a negative zero into a positive one.
minus_negative_zero(v::Vector{Float64}) = inv.(v .- (-0.0))
plus_zero(v::Vector{Float64}) = inv.(v .+ 0.0)
in_single_precision(x::Float32) = inv(x - (-0f0)), inv(x + 0f0)
# And these keep it.
unchanged(v::Vector{Float64}) = inv.(v .- 0.0), inv.(v .+ (-0.0))

#? minus_negative_zero([-0.0, 0.0, 1.0])
#? plus_zero([-0.0, 0.0, 1.0])
#? in_single_precision(-0f0)
#? unchanged([-0.0, 0.0, 1.0])
