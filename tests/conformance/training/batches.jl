using Flux

function batch_sums(x::Matrix{Float64}, y::Vector{Int}, size::Int)
    sums = zeros(8)
    for (k, (a, b)) in enumerate(Flux.DataLoader((x, y); batchsize=size))
        sums[k] = sum(a .* b')
    end
    return sums
end

function until_large(x::Vector{Float64}, limit::Float64)
    total, widths = 0.0, 0
    for batch in Flux.DataLoader((; x); batchsize=3)
        total > limit && break
        total, widths = total + sum(abs, batch.x), 10widths + length(batch.x)
    end
    return total, widths
end

function each_once(x::Vector{Int})
    seen, loader = zero(x), Flux.DataLoader(x; batchsize=4, shuffle=true)
    for _ in 1:3, batch in loader
        seen[batch] .+= 1
    end
    return seen, length(loader), length(Flux.DataLoader(x; batchsize=4, partial=false))
end

function trained(x::Matrix{Float32}, y::Matrix{Float32})
    model = Dense(ones(Float32, 1, size(x, 1)))
    state = Flux.setup(Descent(0.1), model)
    for _ in 1:3
        Flux.train!((m, a, b) -> Flux.mse(m(a), b), model, Flux.DataLoader((x, y); batchsize=2), state)
    end
    return model.weight, model.bias
end

#? batch_sums(data(Float64, 2, 7), data(Int, 7), 3)
#? batch_sums(data(Float64, 2, 6), data(Int, 6), 3)
#? batch_sums(data(Float64, 2, 2), data(Int, 2), 5)
#? batch_sums(data(Float64, 2, 7), data(Int, 6), 3)
#? until_large(data(Float64, 8), 100.0)
#? until_large(data(Float64, 8), 0.1)
#? until_large(ones(8), 5.0)
#? each_once(collect(1:10))
#? trained(data(Float32, 3, 5), data(Float32, 1, 5))
#? trained(data(Float32, 3, 5), fill(NaN32, 1, 5))
