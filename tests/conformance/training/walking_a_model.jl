# Which parts of a model `setup`, `testmode!` and `fmap` reach.
# Expected values come from walking_a_model.reference.txt.
using Flux

struct Listed{L}
    a::Vector{Float64}
    b::Vector{Float64}
    inner::L
end
Flux.trainable(layer::Listed) = (layer.a, layer.inner)

struct Masked
    a::Vector{Float64}
    b::Vector{Float64}
end
Flux.trainable(layer::Masked) = (a=layer.a, b=nothing)

function stepped(a::Vector{Float64}, b::Vector{Float64})
    model = Listed(copy(a), copy(b), Masked(2a, 2b))
    slopes = (a=ones(2), b=ones(2))
    Flux.update!(Flux.setup(Descent(0.5), model), model, (; slopes..., inner=slopes))
    return model.a, model.b, model.inner.a, model.inner.b
end

struct Halves{D}
    learning::D
    frozen::D
end
Flux.@layer Halves trainable=(learning,)

function switched(x::Vector{Float32})
    model = trainmode!(Halves(Dropout(1.0), Dropout(1.0)))
    dropped, kept = model.learning(x), model.frozen(x)
    return dropped, kept, testmode!(model, :auto).learning(x)
end

function mapped_ties(W::Matrix{Float64})
    calls = [0]
    model = fmap(x -> (calls[1] += 1; x .+ 1), (a=W, b=W', c=copy(W)))
    model.a[1, 2] = 0
    return calls[1], collect(model.b), model.c
end

struct Narrow
    w::Vector{Float32}
end

function mapped_types(w::Vector{Float32})
    wide(x) = x isa AbstractArray ? Float64.(x) : x
    model = fmap(wide, (Narrow(w), Dense(reshape(copy(w), 1, 2)), RNN(2 => 1; return_state=true)))
    items = fmap(x -> x .* 2, [(v=w,), (v=-w,)])
    return model[1].w, model[2](w), length(model[3](ones(2, 3))), items[2].v
end

#? stepped([1.0, 2.0], [3.0, 4.0])
#? stepped([1.0, 2.0], [1.0, 2.0])
#? switched(Float32[1, 2])
#? mapped_ties([1.0 2; 3 4])
#? mapped_types(Float32[1, 2])
