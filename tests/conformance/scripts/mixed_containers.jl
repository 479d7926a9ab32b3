# A tuple whose own fields have several types, among numbers.
items = []
push!(items, (2, 3), 6, (2.5, 3), 6.0)
foreach(print, items)
println()

function remembering(f)
    known = Dict()
    return (arguments...) -> get!(() -> f(arguments...), known, arguments)
end
product = remembering(*)
println(product(2, 3), " ", product(2.5, 2))

println(map(text -> something(tryparse(Int, text), tryparse(Float64, text), text), ["1", "2.5", "x"]))

found = [tryparse(Int, text) for text in ["1", "x", "3"]]
println([x for x in found if x !== nothing], filter(!isnothing, found))

struct Scale{T,N}; factor::T; end
println(eltype([Scale{Int,1}(1), Scale{Float64,1}(1)]) == Scale{T,1} where {T}, nameof(Scale{Int,1}))

steps = Function[x -> x + 1, x -> 2x]
push!(steps, abs)
println(foldl((x, f) -> f(x), steps; init=-4))

slot = Ref{Vector{Int}}()
print(isassigned(slot))
slot[] = [1]
println(isassigned(slot), slot[], getfield(Base, :abs)(-1))

println(sort([1, -2, 3]; order=Base.Order.ord(isless, abs, true)), Base.Order.lt(Base.Order.ord(>, identity, nothing), 2, 1))

abstract type Animal end
struct Cat <: Animal; age::Int; end
struct Dog <: Animal; age::Int; end
sound(::Cat) = "meow"
sound(::Dog) = "woof"
sound(::Animal) = "?"
animals = push!(Animal[], Cat(1), Dog(2))
homes = Dict{Int,Animal}(1 => Cat(1), 2 => Dog(2))
println(sound.(deepcopy(animals)), sound(deepcopy(homes)[2]), deepcopy(Any[1, 2.5, 'c']))
println(typeof(collect(values(homes))), [Cat(1); Dog(2)], push!(reverse(Animal[Cat(1)]), Dog(2)))
println(push!(sort(Any[2.5, 1.5]), 1), replace!(Any[1.5, "a"], 1.5 => 5), zero(Real[1.5]))
println(valtype(Dict(:a => 1, :b => nothing)), " ", valtype(Dict(:a => [1], :b => [2.5])))

settings = Dict("x" => 1.5, "n" => 3, "name" => "a", "inner" => Dict("k" => 2))
total(v::Vector{Float64}) = sum(v)
println([settings["n"]], [settings["n"], settings["x"]], total([settings["x"], 2]), [settings["name"], 1])

gaps = Any[1, missing]
pop!(gaps)
println(gaps == [1], symdiff([1, 2], [2, 3], [2, 4]), collect(Iterators.partition((1, 2, 3), 2)))

count = settings["n"]
println([count, count], fill(count, 2)[1], [count 1; 2 3], [(count, k) for k in 1:2][1], Set([count]), [count / 2, count])
