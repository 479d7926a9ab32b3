function gauss_seidel(source::Matrix{Float64}, sweeps::Int)
    u = zeros(size(source))
    change = 0.0
    for _ in 1:sweeps
        change = 0.0
        for j in 2:size(u, 2)-1, i in 2:size(u, 1)-1
            new = (u[i-1, j] + u[i+1, j] + u[i, j-1] + u[i, j+1] + source[i, j]) / 4
            change += abs(new - u[i, j])
            u[i, j] = new
        end
    end
    return u, change
end

inputs() = (rand(200, 200), 800)
