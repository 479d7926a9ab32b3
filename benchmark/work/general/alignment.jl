function alignment(a::Vector{Int}, b::Vector{Int}, gap::Int)
    score = zeros(Int, length(a) + 1, length(b) + 1)
    best, place = 0, (1, 1)
    for j in eachindex(b), i in eachindex(a)
        diagonal = score[i, j] + (a[i] == b[j] ? 2 : -1)
        score[i+1, j+1] = max(0, diagonal, score[i, j+1] - gap, score[i+1, j] - gap)
        if score[i+1, j+1] > best
            best, place = score[i+1, j+1], (i + 1, j + 1)
        end
    end
    (i, j), moves = place, Int[]
    while score[i, j] > 0
        move = score[i, j] == score[i-1, j] - gap ? 1 : score[i, j] == score[i, j-1] - gap ? 2 : 3
        i, j = i - (move != 2), j - (move != 1)
        push!(moves, move)
    end
    return best, reverse(moves)
end

inputs() = (rand(1:4, 5000), rand(1:4, 5000), 2)
