# A difference of equal products is zero, and not the rounding error of one of them.
heights(r::Vector{Float64}, x::Vector{Float64}) = @. sqrt(r^2 - x^2)
height(r::Float32, x::Vector{Float32}) = @. (r * r - x * x)^0.5f0
double_roots(a::Vector{Float64}, b::Vector{Float64}) = @. sqrt(-(a * b) + b * a) + log(a * a - a * b)
angles(x::Vector{Float64}, y::Vector{Float64}) = @. acos(x * x - y * y + 1)
saturated(x::Vector{Float32}) = count(t -> abs(t) > 1, tanh.(range(x[1], x[2], 200_000)))

#? heights([0.1, 0.3, 0.7, 1.1, 2.3, 1e5 / 3], [0.1, 0.3, 0.7, 1.1, 2.3, 1e5 / 3])
#? height(0.1f0, Float32[0.1, -0.1, 0.05])
#? height(0.3f0, Float32[0.3, -0.3, 0.05])
#? height(0.7f0, Float32[0.7, -0.7, 0.05])
#? double_roots([0.1, 0.3, 0.7, 1.1, 2.3], [0.1, 0.3, 0.7, 1.1, 2.3])
#? angles([10.1, 30.3, 70.7, 11.1, 23.3], [10.1, 30.3, 70.7, 11.1, 23.3])
#? saturated(Float32[6, 10])
