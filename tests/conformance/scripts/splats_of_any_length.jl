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

# The items are all read before the first is added.
grown, more = evens(4), [4, 5, 5]
push!(grown, 0, grown...)
push!(grown, (x for x in more if !(x in grown))...)
pushfirst!(grown, (2x for x in grown)..., 1)
println(grown)

struct Stack
    items::Vector{Int}
end
Base.push!(stack::Stack, x) = (push!(stack.items, 10x); stack)
println(push!(Stack([]), 1, evens(6)..., 3).items)

struct Tag
    number::Int
end
Base.string(tag::Tag) = "tag $(tag.number)"
println(string([Tag(1)]...))
