struct Customer
    arrival::Float64
    work::Float64
end

function shop_queues(draws::Matrix{Float64}, tills::Int)
    queues, free_at = [Customer[] for _ in 1:tills], zeros(tills)
    clock, waits = 0.0, Float64[]
    for (gap, work) in eachcol(draws)
        clock -= log(1 - gap)
        for (till, queue) in enumerate(queues)
            while !isempty(queue) && free_at[till] <= clock
                customer = popfirst!(queue)
                start = max(free_at[till], customer.arrival)
                push!(waits, start - customer.arrival)
                free_at[till] = start + customer.work
            end
        end
        push!(queues[argmin(length.(queues))], Customer(clock, -0.9tills * log(1 - work)))
    end
    return sum(waits) / length(waits), maximum(waits)
end

inputs() = (rand(2, 1_000_000), 8)
