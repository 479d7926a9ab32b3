# Complete elliptic integrals, from the arithmetic-geometric mean. It gives the derivatives too.

# The first kind, and the second over the first.
function elliptic_pair(m)
    m > 1 && throw(DomainError(m, "a complete elliptic integral is real only up to 1"))
    a, b, share = 1.0, sqrt(1 - m), 1 - m / 2
    for k in 0:13
        share -= (1 << k) * ((a - b) / 2)^2
        a, b = (a + b) / 2, sqrt(a) * sqrt(b)
    end
    return π / 2a, share
end

ellipk(m::Float64) = isone(m) ? Inf : m == -Inf ? 0.0 : elliptic_pair(m)[1]
ellipe(m::Float64) = isone(m) ? 1.0 : m == -Inf ? Inf : prod(elliptic_pair(m))
ellipk(m::Real) = in_float64(ellipk, m)
ellipe(m::Real) = in_float64(ellipe, m)
