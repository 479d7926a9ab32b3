using Random

product(W::Matrix{Float32}, X::Matrix{Float32}) = W * X

doubled(A::Matrix{Float32}) = 2 .* A

extremes(A::Matrix{Float32}) = (sum(A), maximum(A), prod(A ./ A), argmin(vec(A)))

add!(A::Matrix{Float32}, B::Matrix{Float32}) = (A .+= B; nothing)

limits(v::Vector{Float32}) = [maximum(v), minimum(v), Float32(maximum(Float16, v))]

moved(v::Vector{Float32}, k::Int) = vcat(v[k], v[6], v[[k, 2, k]], v[2:end], reverse(v), sort(v))

combined(v::Vector{Int}) = (reduce(xor, v), reduce(&, v), reduce(|, v), reduce(xor, v .> 8))

function noisy(A::Matrix{Float32})
    Random.seed!(1)
    return A .+ rand(Float32, size(A))
end

function gather!(out::Vector{Int}, table::Vector{Int}, indices::Vector{Int})
    for k in eachindex(indices)
        out[k] = table[indices[k]] + sum(table)
    end
end

function marked(indices::Vector{Int}, length::Int)
    marks = zeros(Int8, length)
    marks[indices] = Int8.(eachindex(indices))
    return marks
end

function halvings(A::Matrix{Float32})
    count = 0
    while maximum(A) > 1
        A, count = A ./ 2, count + 1
    end
    return count
end

rearranged(A::Matrix{Float32}) = vcat(vec(A), vec(permutedims(-A)), vec(sort(A; dims=1)), vec(A[1:2, :] .* 2))

function negate!(A::Matrix{Float32}, B::Matrix{Float32})
    A .= .-B
    return vec(permutedims(A))
end
