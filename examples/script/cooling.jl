using LinearAlgebra, Printf

n, dt = 50, 1e-3
laplacian = Tridiagonal(ones(n - 1), fill(-2.0, n), ones(n - 1)) * (n + 1)^2
u = [sinpi(i / (n + 1)) for i in 1:n]

for step in 1:200
    global u = (I - dt * laplacian) \ u
    step % 50 == 0 && @printf("t = %.2f  peak = %.4f\n", step * dt, maximum(u))
end
