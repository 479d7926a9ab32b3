using Flux, Random

export start, epoch!, set_rate!, freeze_first!, thaw!, transposed, transposed_as_released

function start()
    Random.seed!(3)
    W = Flux.glorot_uniform(4, 3)
    model = Chain(Dense(W, true, tanh), Dropout(0.3), Dense(4 => 4), BatchNorm(4), Dense(W'))
    return (; model, state=Flux.setup(OptimiserChain(ClipNorm(5), AdamW(0.01, (0.9, 0.99), 0.1)), model))
end

const Training = typeof(start())

function epoch!((; model, state)::Training, x::Matrix{Float32})
    Flux.train!((m, batch) -> Flux.mse(m(batch), batch), model,
        Flux.DataLoader(x; batchsize=4, shuffle=true), state)
end

set_rate!(training::Training, eta::Float64) = Flux.adjust!(training.state, eta)
freeze_first!(training::Training, both::Bool) =
    (Flux.freeze!(training.state.layers[1]); both && Flux.freeze!(training.state.layers[5]); nothing)
thaw!(training::Training) = Flux.thaw!(training.state)

transposed() = (model = (weight=zeros(Float32, 2, 2)',); (; state=Flux.setup(Momentum(), model)))
transposed_as_released() = (; state=(weight=(state=Float32[1 2; 3 4],),))
const Released = typeof(transposed_as_released())
const Transposed = typeof(transposed())
