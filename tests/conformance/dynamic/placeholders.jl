# Values of another type that a variable or a container holds only on some paths.

function first_value_is_replaced(v::Vector{Float64})
    total, change = 0, 1.0
    for k in 1:3
        total = v .* k
    end
    latest = 0
    while change > 0.1
        latest = v .* change
        change /= 2
    end
    return total, latest
end
#? first_value_is_replaced([1.0, 2.0])

function gives_up(v::Vector{Float64}, limit::Int)
    steps = 0
    while maximum(v - ones(length(v))) > 0
        v = v ./ 2
        if (steps += 1) > limit
            @warn "no luck after $steps steps" limit size = length(v) maxlog = 1
            v = NaN
            break
        end
    end
    @debug error("never evaluated")
    return sum(v + [1.0, 2.0])
end
#? gives_up([3.0, 9.0], 10)
#? gives_up([3.0, 9.0], 1)

function ramp(x)
    x < 0 && return 0.0
    x >= 0 && return 2x
    return
end
ramps(v::Vector{Float64}) = (out = zeros(length(v)); out .= ramp.(v); out[1] = ramp(v[2]); out)
#? ramps([-1.0, 2.0])
#? ramps([NaN, 2.0])

function nudged(x)
    rows, n = 1, length(x)
    return n == 1 ? x + 0.5 : x .+ 0.5rows
end
nudges(v::Vector{Float64}) = nudged(push!(copy(v), 1.0))
#? nudges([1.0, 2.0])
#? nudges(Float64[])

function separate_lists(n::Int)
    counts, rows, slots = [], Any[], Vector{Any}(undef, n)
    for k in 1:n
        push!(counts, k^2)
        push!(rows, fill(0.5, k))
        slots[k] = k > 1
    end
    return sum(counts), rows[end], slots[n], counts[1]
end
#? separate_lists(3)

function traded_lists(n::Int)
    a, b, c = [], [], []
    for k in 1:n
        push!(a, k)
        push!(b, k / 4)
        push!(c, 10.0k)
    end
    joined = vcat(a, b)
    a[1:2] = b[1:2]
    either = n > 2 ? b : c
    push!(either, 7)
    return Float64.(joined), Float64.(a), Float64.(b), Float64.(c), either === b
end
#? traded_lists(2)
#? traded_lists(3)

function best_and_total(A::Matrix{Float64}, n::Int)
    best, total, table = [], 0, A[:, 1]
    for k in 1:n
        A[1, k] > -5 && (best = A[:, k])
        total = total .+ (best .- A[:, 1])
        table = hcat(table, A[:, k])
    end
    return best, total, sum(table)
end
#? best_and_total(data(Float64, 3, 4), 3)

function converted_lists(n::Int)
    groups = Dict{Int,Vector{Int}}()
    for k in 1:n
        push!(get!(groups, k % 2, []), k)
    end
    settings = Dict(:count => 2, :step => 0.5, :values => [1.0, 2.0, 4.0])
    return groups[1], sum(settings[:values][1:settings[:count]]) * Float64(settings[:step])
end
#? converted_lists(5)

function loosely_typed_lists(v::Vector{Float64})
    rows, none = Vector[], []
    push!(rows, v, 2v)
    return sum(rows), filter(>(5), v) == none, length(abs.(none))
end
#? loosely_typed_lists([1.0, 2.0])
