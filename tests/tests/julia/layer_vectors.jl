using Flux, Random

struct Net{B}
    blocks::B
    head::Dense
end

Flux.@layer Net

function (net::Net)(x)
    for block in net.blocks
        x = x + block(x)
    end
    return net.head(x)
end

block(width) = Chain(Dense(4 => width, tanh), BatchNorm(width), Dense(width => 4), Dropout(0.0))

# The losses while training and testing in turn. `hold` puts a tuple of blocks in the net.
function losses(hold, switch!)
    Random.seed!(1)
    net = Net(hold((block(3), block(5))), Dense(4 => 1))
    x, y = randn(Float32, 4, 8), randn(Float32, 1, 8)
    state, history = Flux.setup(Adam(0.01), net), Float32[]
    for _ in 1:3
        switch!(net, false)
        loss, (slopes,) = Flux.withgradient(m -> Flux.mse(m(x), y), net)
        Flux.update!(state, net, slopes)
        switch!(net, true)
        push!(history, loss, Flux.mse(net(x), y))
    end
    return history
end

in_both(switch!) = losses(identity, switch!), losses(blocks -> [blocks...], switch!)
