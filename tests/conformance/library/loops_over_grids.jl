# A loop over several dimensions is nested loops, or one that counts where it would divide.

function visited(rows::Int, columns::Int, stop::Int)
    trail = 0
    for index in CartesianIndices((2:rows, 1:columns, -1:0))
        index[1] == 3 && continue
        trail = 31trail + 100index[1] + 10index[2] + index[3]
        index[1] * index[2] == stop && break
    end
    return trail
end

function first_above(A::Matrix{Float64}, limit::Float64)
    for index in eachindex(view(A, 2:size(A, 1), :))
        A[index] > limit && return Tuple(index)
    end
    return (0, 0)
end

function weighed(A::Matrix{Float64})
    total = 0.0
    for x in A'
        total = 2total + x
    end
    for (k, x) in enumerate(view(A, :, 2:size(A, 2)))
        total += k * x
    end
    return total
end

function last_triple(count::Int)
    found = (0, 0, 0)
    for (a, b, c) in Iterators.product(1:count, 2:count, (5, 10, 13))
        a^2 + b^2 == c^2 && (found = (a, b, c))
    end
    return found
end

function read_once(count::Int, rows::Int)
    v, trail = [1, 2, 3], 0
    for (k, x) in Iterators.product(1:count, v)
        trail = 31trail + k * x
        v .+= 1
    end
    for _ in Iterators.product(1:min(count, 0), 1:rows)
        trail += 1
    end
    return trail
end

function smoothed(A::Matrix{Float64})
    B = zero(A)
    for index in CartesianIndices(A)
        B[index] = A[index] - A[index+CartesianIndex(0, A[1] > 0)]
    end
    return B
end

function digits_of_counter(first::Int, second::Int, count::Int)
    trail = 0
    for k in 1:count
        later = div(k - 1, first)
        trail = 7trail + rem(k - 1, first) + 3rem(later, second) + 5div(later, second) + div(k, first)
    end
    return trail
end

#? visited(5, 3, 0)
#? visited(5, 3, 8)
#? visited(5, 3, 15)
#? visited(1, 3, 0)
#? visited(4, 0, 0)
#? first_above([1.0 2.0 9.0; 3.0 8.0 4.0; 0.0 0.0 0.0], 5.0)
#? first_above([1.0 2.0; 3.0 4.0], 5.0)
#? weighed([1.0 2.0 9.0; 3.0 8.0 4.0])
#? last_triple(12)
#? last_triple(1)
#? smoothed([-1.0 2.0; 3.0 4.0])
#? smoothed([1.0 2.0; 3.0 4.0])
#? digits_of_counter(3, 4, 50)
#? digits_of_counter(-3, 4, 50)
#? digits_of_counter(3, -2, 50)
#? digits_of_counter(-2, -5, 50)
#? digits_of_counter(1, 1, 9)
#? digits_of_counter(-1, 2, 9)
#? digits_of_counter(0, 2, 9)
#? digits_of_counter(0, 0, 0)
#? digits_of_counter(-9223372036854775807, 2, 9)
#? read_once(3, 1152921504606846976)
