numbers(text) = parse.(Int, split(text))

struct Point; x::Int; y::Int; end
Point(x::Int, y::Int, shift::Int) = Point(x + shift, y + shift)
println(Point(numbers("1 2")...), Point(numbers("1 2 3")...))
try Point(numbers("1")...) catch; println("too few") end

area(w, h) = w * h
sides(text) = isempty(text) ? nothing : numbers(text)
println(area(sides("3 4")...))

v = numbers("12 18 30")
println(v...)
println(gcd(v...), " ", lcm(5, v...), " ", xor(v...), " ", UInt8[1, v..., v...])
sets = [Set(numbers(text)) for text in split("1 2,2 3,2", ",")]
println(sort(collect(union(sets...))), intersect(sets...), union(collect.(sets[3:end])...))
println(length(merge([Dict(k => 1) for k in v]...)))

total(x) = x
total(x, rest...) = x + total(rest...)
described(first, rest::Int...; mark=1) = (first, rest, mark)
println(total(v...), described(v...), described(0.5, v...; mark=2), described(1, filter(isodd, v)...))

struct Stack; items::Vector{Int}; end
Base.push!(s::Stack, items...) = (append!(s.items, items); s)
println(push!(Stack([]), v...))

t = Tuple(v)
a, rest... = t
println(t, rest, t[2:2], (0, v..., 1), "$t", [t], reverse(t), sort(t; rev=true), cumsum(t))
println(t .+ 1, t .- (1, 2, 3), t .* [1, 2, 3], map(isodd, t), filter(>(99), t), Base.tail(t))
println(t == (12, 18, 30), (12, 18, 30) === t, t < (12, 19), hash(t) == hash((12, 18, 30)))
println(reshape(1:8, 2, 2, 2)[Tuple(numbers("1 2 2"))...])

cubes = Set(Tuple(numbers(line)) for line in ["1 1 1", "2 1 1", "1 1 1"])
println(length(cubes), " ", count(c .+ d in cubes for c in cubes, d in [(1, 0, 0), (-1, 0, 0)]))
println(sort(append!(NTuple{3,Int}[], cubes)))

pairs = [(k, k / 2) for k in v]
wholes, halves = zip(pairs...)
println(wholes, halves, collect(zip([numbers("1 2 3"), v, numbers("4 5")][1:length(v)]...)))

for choice in Iterators.product(fill(1:2, length(v))...)
    print(choice)
end
println()

struct Cube; corner::NTuple{3,Int}; end
rank(::NTuple{2,Int}) = "plane"
rank(::NTuple{3,Int}) = "space"
rank(other) = "other"
println(Cube(t), t::NTuple{3}, [rank(Tuple(numbers(text))) for text in ("1 2", "1 2 3", "1")])

several(x) = "one"
several(items...) = "several"
collected(items...) = items
println(several(v...), several(v[1:length(v)-2]...), collected((k > 12 ? k : 0.5 for k in v)...))
println(map(k -> k > 12 ? k : 0.5, t), (t, 1) === ((12, 18, 30), 1), haskey(IdDict(t => 1), (12, 18, 30)))
println(*(string.(v)...), joinpath(string.(v)..., "end"), collect(eachindex(t)), [(1, 2, 3), t])
