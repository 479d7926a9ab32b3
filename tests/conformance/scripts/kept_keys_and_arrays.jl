println(mergewith(+, Dict{Any,Int}(1 => 1), Dict{Any,Int}(1.0 => 2)))

v = [1, 2, 3]
push!(reshape(v, :), 4)
push!(reshape(v, Val(1)), 5)
println(v, reshape(v, :) === v, reshape(v, 5) === v)
