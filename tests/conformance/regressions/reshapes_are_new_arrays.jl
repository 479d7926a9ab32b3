# A reshape shares its elements, but is another array.
function identities(A::Matrix{Float64}, v::Vector{Float64})
    flat = vec(A)
    chosen = A[1] > 0 ? flat : v
    return vec(A) === vec(A), reshape(A, size(A)) === A, reshape(flat, size(A)) === A, flat === flat,
        vec(v) === v, chosen === flat, chosen === v, view(flat, 1:2) === view(flat, 1:2)
end

#? identities([1.0 2; 3 4], [1.0, 2, 3, 4])
#? identities([-1.0 2; 3 4], [1.0, 2, 3, 4])
