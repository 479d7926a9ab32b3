# Constants and entries call the same functions, and each sees the methods above it.
g(x) = 1
h(x) = g(x) + 10
k(x) = x + 1
r(n) = n <= 0 ? g(1.0) : r(n - 1)
early() = h(1.0) + k(1)
const A = (h(1.0), k(1), r(3), sum(map(h, (1.0, 2))))
g(x::Float64) = 2
const B = (h(1.0), k(1), r(3), sum(map(h, (1.0, 2))))
g(x::Int) = 3
const C = (h(1.0), h(2))
g(x::Bool) = 4
f(n::Int) = (h(1.0), h(2), early(), r(n), A..., B..., C..., h(1.0), sum(map(h, (1.0, 2))))

#? f(2)
