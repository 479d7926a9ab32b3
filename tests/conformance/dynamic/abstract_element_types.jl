# An abstract element type outlasts a product, and comes back from a broadcast that mixes types.
function squared(n::Int)
    A = Rational[n 2; 3 4]
    return A isa Matrix{Rational}, A * A isa Matrix{Rational}, 2A isa Matrix{Rational}, (A * A)[1] == 31
end

function thirds(n::Int)
    v = Real[n, 1.5, n // 2] / 3
    return eltype(v) == Real, v[3] isa Rational, eltype(Real[n, 1.5] / 3.0) == Float64, v[2] == 0.5
end

#? squared(5)
#? thirds(5)
