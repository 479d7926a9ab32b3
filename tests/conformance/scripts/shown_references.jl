mutable struct Link
    value::Int
    next::Union{Nothing,Link}
end

chain = nothing
for k in 1:3
    global chain = Link(k, chain)
end
println("$chain ", Dict{Symbol,Any}(:a => 1f0), " ", Any[1f0, true, "s"])
display(Any[1 "é日"; 2.5 nothing])
