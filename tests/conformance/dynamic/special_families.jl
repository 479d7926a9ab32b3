# Each family of special functions, on both sides of the places where its method changes.
using SpecialFunctions

# A selection keeps these on the host, which compiles them far sooner than XLA.
finite(values...) = filter(isfinite, [values...])

cylinder(ν::Float64, x::Float64) = finite(besselj(ν, x), besseli(ν, x))
singular(ν::Float64, x::Float64) = finite(bessely(ν, x), besselk(ν, x))
airy(x::Float64) = finite(airyai(x), airybiprime(x))
shares(a::Float64, x::Float64) =
    finite(gamma_inc(a, x)..., expint(a, x), beta_inc(a, 2.5, x / (1 + x))...)
quantiles(a::Float64, x::Float64) = finite(gamma_inc_inv(a, gamma_inc(a, x)...),
    beta_inc_inv(a, 2.5, beta_inc(a, 2.5, x / (1 + x))...)[1])
integrals(x::Float64) = finite(expinti(x), sinint(x), dawson(x), ellipk(1 - x), zeta(2 - x))
narrow(x::Float32) = finite(besseli(2, x))

#? cylinder(0.0, 0.0)
#? cylinder(3.0, -1.5)
#? cylinder(-2.25, 9.0)
#? cylinder(40.5, 30.0)
#? singular(1.0, 0.01)
#? singular(-2.25, 9.0)
#? singular(120.0, 2.5)
#? airy(-12.0)
#? airy(0.75)
#? airy(6.0)
#? shares(0.25, 0.5)
#? shares(1.0, 0.01)
#? shares(12.5, 11.0)
#? shares(3.0, 40.0)
#? quantiles(0.25, 0.001)
#? quantiles(12.5, 30.0)
#? integrals(0.5)
#? integrals(5.5)
#? integrals(51.0)
#? narrow(1.5f0)
