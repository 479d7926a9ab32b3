# The programs that wrote the files in `released`. Their types must stay as they are.

using Flux

wave(sizes...) = reshape(Float32[sin(7k) for k in 1:prod(sizes)], sizes)

# Without `tanh`, the first bias would have only rounding errors for a gradient, which Adam magnifies.
function training(rule)
    model = Chain(Dense(2 => 3, tanh; init=wave), BatchNorm(3), Dense(3 => 1; init=wave))
    return (; model, state=Flux.setup(rule, model))
end

# The loss while training, and then the one that the running statistics give.
function learn!((; model, state))
    x, y = wave(2, 5) .^ 3, wave(1, 5)
    loss, (gradients,) = Flux.withgradient(m -> Flux.mse(m(x), y), model)
    Flux.update!(state, model, gradients)
    return loss, Flux.mse(model(x), y)
end

descent() = training(Descent(0.05))
momentum() = training(Momentum(0.05, 0.8))
adam() = training(Adam(0.02))
adamw() = training(AdamW(0.02, (0.8, 0.9), 0.1))
weight_decay() = training(OptimiserChain(WeightDecay(0.1), Descent(0.05)))
clip_grad() = training(OptimiserChain(ClipGrad(0.1), Momentum(0.05)))

learn_descent!(run::typeof(descent())) = learn!(run)
learn_momentum!(run::typeof(momentum())) = learn!(run)
learn_adam!(run::typeof(adam())) = learn!(run)
learn_adamw!(run::typeof(adamw())) = learn!(run)
learn_weight_decay!(run::typeof(weight_decay())) = learn!(run)
learn_clip_grad!(run::typeof(clip_grad())) = learn!(run)
