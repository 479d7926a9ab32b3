struct Event
    time::Float64
    server::Int
end

function schedule!(heap, event)
    push!(heap, event)
    k = length(heap)
    while k > 1 && heap[k÷2].time > heap[k].time
        heap[k÷2], heap[k] = heap[k], heap[k÷2]
        k ÷= 2
    end
end

function earliest!(heap)
    top, moved = heap[1], pop!(heap)
    isempty(heap) && return top
    heap[1], k = moved, 1
    while 2k <= length(heap)
        child = 2k < length(heap) && heap[2k+1].time < heap[2k].time ? 2k + 1 : 2k
        heap[k].time <= heap[child].time && break
        heap[k], heap[child] = heap[child], heap[k]
        k = child
    end
    return top
end

function event_queue(durations::Vector{Float64}, servers::Int)
    heap, served = Event[], zeros(Int, servers)
    foreach(server -> schedule!(heap, Event(0.0, server)), 1:servers)
    for duration in durations
        event = earliest!(heap)
        served[event.server] += 1
        schedule!(heap, Event(event.time + duration, event.server))
    end
    return earliest!(heap).time, maximum(served)
end

inputs() = (rand(2_000_000), 500)
