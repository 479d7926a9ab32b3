# Each column keeps its own element type, though one variable may hold either.
table = Dict{String,Any}("id" => [3, 1, 2^53 + 1], "weight" => [0.5, 1.5], "span" => 1:2, "grid" => 0.0:0.5:1.0)
ids = table["id"]
println(sum(ids), sort(ids), maximum(ids), cumsum(ids), map(abs, ids), collect(table["span"]))
println([ids[k] + 1 for k in 1:2], sum(ids[k] for k in 1:3))
pair_of_first(v) = [v[1], v[2]]
println(pair_of_first(ids), pair_of_first(table["weight"]))

shared = [1, 2]
copies = deepcopy(Any[shared, shared, [1.5]])
println(copies[1], copies[1] === copies[2])

T = parse(Bool, "true") ? Int : Float64
S = parse(Bool, "true") ? Float64 : Int
println(zeros(T, 2), S[1, 2], ones(T, 1))

records = Any[(a=1, b=2), (a=1.5,)]
println(records == copy(records), [(x..., 0) for x in Any[(1, 2), (3,)]][2])

try throw(1 => 2) catch e; println(e) end
println(Some([1]) == Some([1]), isbits(Int), propertynames((1, 2)), eltype('a'), objectid(0.0) == objectid(-0.0))
display([1 => 2 3 => 4])
display(Dict(1 => (2 => 3)))

using LinearAlgebra
vectors = eigvecs([2.0 1.0; 1.0 3.0])
println(round(sum(abs, inv(vectors)); digits=6), diagm(eigvals([0 1.0; 2 1])) isa Matrix{Float64})

operators = []
foreach(k -> push!(operators, [1 k; 0 1]), 1:3)
println(sum(kron(operators...)))
