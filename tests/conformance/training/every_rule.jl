using Optimisers

function descend(rule, start)
    x = copy(start)
    state = Optimisers.setup(rule, x)
    for step in 1:7
        state, x = Optimisers.update!(state, x, sin.(3 .* x .+ step) .+ x)
    end
    return x
end

with_momentum(x::Vector{Float64}) = map(rule -> descend(rule, x),
    (Nesterov(0.1, 0.8), RMSProp(0.05), RMSProp(0.05; centred=true), Rprop(0.1), AdaGrad(0.2),
        AdaDelta(0.8, 1e-3), Lion(0.05, (0.7, 0.9))))

like_adam(x::Vector{Float32}) = map(rule -> descend(rule, x),
    (RAdam(0.1, (0.8, 0.9)), AdaMax(0.1), OAdam(0.1), AMSGrad(0.1), NAdam(0.1), AdaBelief(0.1),
        AdamW(; eta=0.1, lambda=0.3), AdamW(0.1, (0.9, 0.99), 0.03; couple=false)))

chained(x::Vector{Float64}) = map(rule -> descend(OptimiserChain(rule, Momentum(0.1)), x),
    (SignDecay(0.2), ClipNorm(0.5), ClipNorm(0.5, 1), ClipNorm(0.5, Inf), AccumGrad(3)))

mixed(x::Vector{Float32}) = Float32.(descend(MixedPrecision(Descent(1e-3)), Float16.(x)))

#? with_momentum(data(Float64, 4))
#? like_adam(data(Float32, 4))
#? chained(data(Float64, 4))
#? chained([1.0, NaN])
#? mixed(data(Float32, 4))
