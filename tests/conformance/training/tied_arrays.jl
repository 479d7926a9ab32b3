# Arrays that are held twice, views and one-hot inputs, in the walks and layers that treat them apart.
# Expected values come from tied_arrays.reference.txt.
using Flux

function tied_late(v::Vector{Float64}, is_tied::Bool)
    calls, w = [0], 2v
    model = (; many=ntuple(k -> k * v, 20), a=w, b=is_tied ? w : copy(w), c=w')
    mapped = fmap(x -> (calls[1] += 1; x .+ 1), model)
    mapped.a[1] = 0
    return calls[1], mapped.b, collect(mapped.c)
end

function tied_in_a_loop(v::Vector{Float64}, steps::Int)
    model = (a=copy(v), b=copy(v))
    for step in 1:steps
        model = fmap(x -> x .*= 2, step == 2 ? (a=model.a, b=model.a) : model)
    end
    return model.a, model.b
end

function written_in_gradient(x::Matrix{Float32})
    layer = BatchNorm(1; eps=0f0, momentum=0.5f0)
    slopes = gradient(model -> sum(model(x)), Chain(layer, layer))[1].layers
    return layer.μ, slopes[1].β, slopes[2].β
end

function copied_ties(W::Matrix{Float64})
    a, b, flat, other = deepcopy((W, W, vec(W), copy(W)))
    flat[2] = 0
    return a, other, W, a === b
end

struct Partial
    open::Vector{Float64}
    closed::Vector{Float64}
end
Flux.@functor Partial (open,)

function listed_children(v::Vector{Float64})
    model = fmap(x -> 2x, Partial(copy(v), copy(v)))
    Flux.update!(Flux.setup(Descent(1.0), model), model, (open=v, closed=v))
    return model.open, model.closed
end

function stepped_view(v::Vector{Float64})
    whole = copy(v)
    model = (part=view(whole, 1:2), plain=copy(v))
    _, stepped = Flux.update!(Optimisers.setup(Descent(0.5), model), model, (part=ones(2), plain=v))
    return whole, stepped.part, model.plain
end

function picked_columns(W::Matrix{Float64}, labels::Vector{Int})
    hot = Flux.onehotbatch(labels, 1:3)
    slope = gradient(layer -> sum(layer(hot)), Dense(W))[1].weight
    return Dense(W)(hot), Embedding(W)(hot), Dense(W)(Flux.onehot(labels[1], 1:3)), slope
end

summed_columns(W::Matrix{Float64}, mask::Matrix{Bool}) = Dense(W)(mask)

#? tied_late([1.0, 2.0], true)
#? tied_late([1.0, 2.0], false)
#? tied_in_a_loop([1.0, 2.0], 1)
#? tied_in_a_loop([1.0, 2.0], 3)
#? written_in_gradient(Float32[1 3])
#? copied_ties([1.0 2; 3 4])
#? listed_children([1.0, 2.0])
#? stepped_view([1.0, 2.0, 3.0])
#? picked_columns([1 Inf 3; 4 NaN 6], [3, 1, 3])
#? summed_columns([1.0 2; 3 4], [true false; true false])
