using Flux.Losses
using Flux.Optimise: update!, Descent
using Flux.Train
using MLUtils

function fitted(w::Vector{Float64}, y::Vector{Float64})
    model = (; w=copy(w))
    state = setup(Descent(0.5), model)
    train!((m, target) -> mse(m.w, target), model, (y,), state)
    update!(state, model, (; w=fill_like(w, 1)))
    return model.w, mae(model.w, y), size(randn_like(w, Float32, (2, 1)))
end

#? fitted(data(Float64, 3), data(Float64, 3))
