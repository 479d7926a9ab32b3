bytes(parts...) = collect(codeunits(join(parts, "|")))

# A vector moves its shorter side, and keeps room at both ends.
function edited(trips::Int)
    v, words = collect(1:5), ["a", "b"]
    for k in 1:trips
        insert!(v, mod(7k, length(v) + 1) + 1, -k)
        insert!(words, mod(3k, length(words) + 1) + 1, string(k))
        k % 3 == 0 && (start = mod(5k, length(v) - 1) + 1; deleteat!(v, start:start+1))
        k % 4 == 0 && deleteat!(words, mod(k * k, length(words)) + 1)
        k % 5 == 0 && pushfirst!(push!(v, k), splice!(v, 2))
    end
    return v, bytes(join(words))
end

function emptied(first::Int, last::Int)
    v = collect(1:6)
    return push!(pushfirst!(deleteat!(v, first:last), 0), 7)
end

function both_ends(trips::Int)
    v = Int[]
    for k in 1:trips
        isodd(k) ? push!(v, k) : pushfirst!(v, k)
        k % 7 == 0 && push!(v, popfirst!(v))
    end
    return append!(v, v)
end

function twins(count::Int)
    d = Dict(k => [k] for k in 1:count)
    delete!(d, 2)
    twin = copy(d)
    twin[2], twin[1] = [0], [5]
    push!(twin[3], 4)
    return length(d), length(twin), d[1], d[3], haskey(d, 2)
end

function distinct(count::Int)
    words, pairs = ["w$(k * k % 11)" for k in 1:count], [[k % 2, k % 3] for k in 1:count]
    return bytes(unique(words), unique(pairs), setdiff(words, ["w1", "x"])), allunique(words),
        intersect([0.0, -0.0, NaN, 2.0], (0.0, NaN, 2.0))
end

function spelled(n::Int)
    text = n > 0 ? "plain ascii" : "café ∞"
    return bytes(reverse(text), 'é' in text, 'a' in text, map(uppercase, text), join(collect(text), "-"),
        string(n; base=16, pad=5), string(-n; base=2), string(n / 7, " ", Float32(n) / 7))
end

#? edited(200)
#? emptied(1, 6)
#? emptied(2, 5)
#? emptied(6, 6)
#? emptied(1, 1)
#? both_ends(150)
#? twins(20)
#? distinct(4)
#? distinct(40)
#? spelled(48879)
#? spelled(0)
