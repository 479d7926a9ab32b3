evens(count) = filter(iseven, 1:count)

v = [0]
push!(v, evens(6)...)
pushfirst!(v, evens(4)..., -1)
push!(v, 9, evens(1)...)
push!(v, v...)
println(v, " ", sort(collect(push!(Set([2]), evens(8)...))))
println(string("<", evens(8)..., ">"), string(evens(1)...), string(Vector{Char}("añb")...), 'x'[1])

rows = [["a", "bb", "c"], ["d", "e", "ff"], ["g", "hh", "i"]]
for row in rows
    mark = length(row[2]) > 1 ? "long" : "short"
    println("$(row[1]), $(row[2]), $(row[3]): $mark")
end

gathered = []
foreach(k -> push!(gathered, k), evens(6))
println([gathered...], " ", vcat(collect("xy"), ["a$k" for k in evens(4)]))
