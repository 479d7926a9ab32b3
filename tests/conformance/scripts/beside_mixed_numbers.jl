# One container that mixes numbers changes how the whole script makes its arrays.
settings = Any[1, 2.5, "a"]
println(sum([k == 1 ? 1.0 : 0 for k in 1:2]), " ", sum(map(k -> k > 1 ? 1f0 : 2.0, 1:3)))
v = settings
println([v[1], v[1]], [v[1], v[2]], [v[2], v[2]], [v[1], v[3]], [v[2], v[1]])

columns = Any[[1, 2], [0.5], ["a"]]
column = columns[parse(Int, "1")]
println(column, reverse(column), eltype(column), vcat(column, column))

chosen = push!(Set(), 1)
println([10, 20, 30][collect(chosen)], [10, 20, 30][push!([], 3, 1)])
println(reduce(∘, [sin, cos])(0.0))
println(IOContext(stdout, :compact => true), fill(1 / 3, parse(Int, "2"))...)

macro distinct(a, b)
    return length(Set([a, b]))
end
println(@distinct f(x) f(x))
