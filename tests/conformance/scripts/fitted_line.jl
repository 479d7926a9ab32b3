# The gradient is a module of its own, and sees the globals as they are now.
using Zygote
xs = [0.0, 1.0, 2.0, 3.0]
ys = 2 .* xs .+ 1
w = [0.0, 0.0]
loss(w) = sum(abs2, w[1] .* xs .+ w[2] .- ys)
for step in 1:20
    w .-= 0.02 .* gradient(loss, w)[1]
    ys[1] += 0.01
end
fitted() = copy(w)

#? fitted()
