# What a view knows of its parent, and when it reads its indices.
is_linear(V) = first(eachindex(V)) isa Int
styles(A::Matrix{Float64}) = map(is_linear,
    (view(A, :, 1:2), view(A, axes(A, 1), 1:2), reshape(view(A, 1:2, 1:2), 1, 4), LinearIndices(A)))
strided(A::Matrix{Float64}) = map(V -> V isa StridedArray,
    (reshape(view(A, :, 1:2), 2, 3), vec(view(A, 1:2, 1:2)), view(view(A, 1:2, :), 1, :)))

function later_writes(v::Vector{Float64}, i::Int)
    picks = [1, 2, 3]
    outer = view(v, picks)
    inner = view(outer, 1:2)
    picks[1] = i
    return outer[1], inner[1], parent(inner) === v
end

function through_repeats(v::Vector{Float64})
    w = copy(v)
    twice = view(w, [1, 1, 2])
    twice[1:1] = [5.0]
    twice[[true, true, false]] .+= 1
    return w
end

function assigned(rows::Int, columns::Int)
    A = zeros(Int, rows, columns)
    A[:, :] = [1 2; 3 4]
    return A
end

in_bounds(A::Matrix{Float64}, i::Int) = (checkbounds(Bool, A, CartesianIndex(i)),
    checkbounds(Bool, A, UInt(0) - UInt(i)), checkbounds(Bool, A, CartesianIndices((1:0, 1:i))))

#? styles(data(Float64, 3, 3))
#? strided(data(Float64, 3, 3))
#? later_writes([1.0, 2.0, 3.0, 4.0], 4)
#? through_repeats([1.0, 2.0, 3.0])
#? assigned(1, 4)
#? assigned(4, 1)
#? in_bounds(data(Float64, 3, 3), 5)
