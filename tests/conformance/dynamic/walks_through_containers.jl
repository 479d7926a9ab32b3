using Flux, MLUtils

function stays_tied(W::Matrix{Float32})
    layer = Dense(W, false)
    model = f64(Chain([layer, layer]))
    return model[1].weight === model[2].weight
end

doubled(x::Float64) = fmap(v -> 2v, Dict(:w => [x]))[:w]

batched(v::Vector{Float64}) = Tuple(MLUtils.batch([(x=k .* v, y=k) for k in 1:2]))

#? stays_tied(data(Float32, 2, 2))
#? doubled(1.5)
#? batched([1.0, 2.0, 3.0])
