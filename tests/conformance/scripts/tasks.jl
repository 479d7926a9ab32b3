using Base.Threads

function halves(v)
    left = @spawn sum(v[1:end÷2])
    right = Threads.@spawn sum(v[end÷2+1:end])
    return fetch(left) + fetch(right)
end
println(halves(collect(1:11)))

fibonacci(n) = n < 2 ? n : (task = @spawn fibonacci(n - 2); fibonacci(n - 1) + fetch(task))
println(fibonacci(parse(Int, "12")))

tasks = [@spawn $k^2 for k in 1:4]
println(sum(fetch, tasks), " ", fetch.(tasks))

out = zeros(3)
@sync for i in 1:3
    @async out[i] = i / 2
end
println(out)

total, largest, guard, seen = Atomic{Int}(0), Atomic{Float64}(), ReentrantLock(), Int[]
@threads for i in 1:10
    atomic_add!(total, i)
    atomic_max!(largest, sin(i))
    lock(guard) do
        push!(seen, i)
    end
    @lock guard push!(seen, -i)
end
println(total[], " ", largest[], " ", length(seen), " ", nthreads())
