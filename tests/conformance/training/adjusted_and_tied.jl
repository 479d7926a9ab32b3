using Optimisers

struct Counting{T} <: Optimisers.AbstractRule
    eta::T
end
Optimisers.init(::Counting, x) = (zero(x), 1)
Optimisers.apply!(rule::Counting, (earlier, n), x, dx) = (copy(dx), n + 1), rule.eta .* (dx .+ earlier) ./ n

function tied(rule, W, steps)
    shared = copy(W)
    model = (a=shared, rest=(shared, transpose(shared), copy(W)))
    state = Optimisers.setup(rule, model)
    for step in 1:steps
        Optimisers.adjust!(state, 0.1 / step)
        slopes = (a=nothing, rest=(shared .^ 2, cos.(model.rest[2]), model.rest[3]))
        state, model = Optimisers.update!(state, model, slopes)
    end
    return model.a, collect(model.rest[2]), model.rest[3]
end

tied_adam(W::Matrix{Float64}, steps::Int) = tied(AdamW(0.1, (0.9, 0.99), 0.5), W, steps)
tied_own(W::Matrix{Float64}, steps::Int) = tied(OptimiserChain(WeightDecay(0.1), Counting(0.1)), W, steps)

# Thawing one place of a tied array thaws the array.
function thawed_head(W::Matrix{Float64})
    shared = copy(W)
    model = (embedding=shared, body=copy(W), head=shared)
    state = Optimisers.setup(Descent(0.5), model)
    Optimisers.freeze!(state)
    Optimisers.thaw!(state.head)
    Optimisers.update!(state, model, map(copy, model))
    return model.embedding, model.body
end

function by_name(x::Vector{Float64})
    state = Optimisers.setup(OptimiserChain(ClipGrad(9.0), Adam(0.1)), (; x))
    other = Optimisers.adjust(state; beta=(0.5, 0.6), delta=0.1)
    after(tree) = Optimisers.update(Optimisers.update(tree, (; x), (; x))..., (x=x .^ 2,))[2].x
    return after(state), after(other), other.x.rule.opts[2].beta
end

function flattened(W::Matrix{Float32}, b::Vector{Float64})
    model = (first=(W, b, 3), again=transpose(W), last=2 .* b)
    flat, rebuild = destructure(model)
    other = rebuild(flat .+ 1)
    other.first[1][1] = 7
    return flat, collect(other.again), other.last, length(rebuild), sum(length, trainables(model))
end

listed(W::Matrix{Float32}, b::Vector{Float32}) =
    (list = trainables((W, (tanh, b))); (length(list), list[2], [sum(p) for p in list]))

too_short(W::Matrix{Float32}, flat::Vector{Float32}) = destructure((; W))[2](flat).W

#? tied_adam(data(Float64, 2, 3), 4)
#? tied_own(data(Float64, 2, 3), 4)
#? thawed_head(data(Float64, 2, 2))
#? by_name(data(Float64, 3))
#? flattened(data(Float32, 2, 3), data(Float64, 2))
#? listed(data(Float32, 2, 3), data(Float32, 2))
#? too_short(data(Float32, 2, 3), data(Float32, 5))
