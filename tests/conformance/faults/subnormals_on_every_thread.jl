# Subnormal numbers in work that is spread over threads, in libraries, and in native loops.
tiny(x::T, n) where {T} = [x * T(1 + (i + j) % 3) for i in 1:n, j in 1:n]
lift(x::Float32) = x * 1f30 * 1f10
lift(x::Float64) = x * 1e300 * 1e15

spread(x::Float32) = count(>(0), tiny(x, 700) ./ 2)
product(x::Float32) = lift(minimum(tiny(x, 200) * tiny(1f0 + x, 200)))
wide_product(x::Float64) = lift(minimum(tiny(x, 200) * tiny(1.0 + x, 200)))
column_sums(x::Float32) = lift(sum(sum(tiny(x, 600); dims=1)))
ordered(x::Float64) = lift.(sort([3x, -x, 2x, 0.0, x]; by=abs))
largest(x::Float64) = lift(maximum(tiny(x, 300)))
widened(x::Float32) = Float64(x) * 1e42
narrowed(x::Float64) = lift(Float32(x))

function halvings(x::Float64)
    n = 0
    while x > 0
        x /= 2
        n += 1
    end
    n
end

function below_normal(x::Float64, trips::Int)
    n = 0
    for _ in 1:trips
        n += abs(x) < floatmin(Float64)
        x *= 0.001
    end
    n
end

function from_constants(scale::Float32)
    p, n = 1f0, 0
    while n < 10
        p *= 1f-4
        n += 1
    end
    p * scale * scale
end

#? spread(1f-42)
#? product(1f-42)
#? wide_product(1e-315)
#? column_sums(1f-42)
#? ordered(1e-315)
#? largest(1e-315)
#? widened(1f-42)
#? narrowed(1e-41)
#? halvings(1.0)
#? below_normal(1e-300, 12)
#? from_constants(1f20)
