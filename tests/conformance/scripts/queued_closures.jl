# The two calls share their variables with two closures, which then stand in one vector.
function schedule!(queue, next)
    function again()
        time = next()
        time isa Float64 && push!(queue, again)
    end
    time = next()
    push!(queue, again)
end
queue = Function[]
schedule!(queue, () -> 1.0)
schedule!(queue, () -> 2.0)
queue[1]()
println(length(queue), Dict(queue[1] => 1)[queue[3]])
