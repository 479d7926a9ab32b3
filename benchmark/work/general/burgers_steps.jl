function burgers_steps(start::Vector{Float64}, duration::Float64)
    u, flux, n = copy(start), similar(start), length(start)
    times = [0.0]
    while times[end] < duration
        dt = 0.4 / n / maximum(abs, u)
        for i in 1:n-1
            speed = max(abs(u[i]), abs(u[i+1]))
            flux[i] = (u[i]^2 + u[i+1]^2) / 4 - speed * (u[i+1] - u[i]) / 2
        end
        for i in 2:n-1
            u[i] -= dt * n * (flux[i] - flux[i-1])
        end
        push!(times, times[end] + dt)
    end
    return u, length(times)
end

inputs() = (1 .+ rand(4000), 1.5)
