# A factor of zero or a special power takes a short way, and keeps its slope.
using Zygote, LinearAlgebra

function slopes(A::Matrix{Float64}, x::Vector{Float64}, a::Float64)
    slope(f) = gradient(f, a)[1]
    return slope(a -> sum(abs2, axpy!(a, 2x, x .* one(a)))),
        slope(a -> sum(abs2, axpby!(1 + a, 2x, a, x .* one(a)))),
        slope(a -> dot(x, A, [a, 1 + a])), slope(a -> sum(a * A * x)),
        slope(p -> norm(x .* one(p), 1 + p)), slope(p -> norm(x .* one(p), 2 + p)),
        slope(a -> sum(abs2, (UpperTriangular(A) .* (1 + a)) * x)),
        slope(a -> sum(abs2, (Diagonal(x) .+ a) * x))
end

#? slopes([1.0 2; 3 4], [1.0, -2], 0.0)
#? slopes([1.0 2; 3 4], [1.0, -2], 0.5)
