function sorts_stably(n::Int, spread::Int)
    keys = Int[]
    for k in 1:n
        push!(keys, k % 97 == 0 ? (k - n ÷ 2) << 40 : mod(k * 7919, spread) - spread ÷ 2)
    end
    weights = 1:n
    sum(weights .* sortperm(keys)), sum(weights .* sortperm(keys ./ 3; rev=true)),
    sum(weights .* sortperm(keys .% UInt8))
end

function finds_equal_numbers(n::Int)
    d = Dict{Real,Int}(n => 1, -n => 2, 0 => 3, 0.5 => 4, UInt(1) << 63 => 5)
    [get(d, Float64(n), 0), get(d, -n // 1, 0), get(d, Float32(-n), 0), get(d, -0.0, 0), get(d, false, 0),
     get(d, 1 // 2, 0), get(d, 2.0^63, 0), get(d, typemin(Int), 0)]
end

function deletes_and_refills(n::Int)
    d = Dict{Tuple{Int,Int},Int}()
    for k in 1:n
        d[(k % 50, 1 << 60 + k % 3)] = k
        delete!(d, ((7k) % 50, 1 << 60 + k % 2))
    end
    length(d), sum(values(d))
end

#? sorts_stably(2000, 5)
#? sorts_stably(2000, 100000)
#? finds_equal_numbers(6)
#? deletes_and_refills(1000)
