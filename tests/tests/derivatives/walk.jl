using Zygote

floated(x) = x isa Tuple ? map(floated, x) : float(x)
with_parts(x) = x isa Tuple ? x : (x,)

# Subtracting keeps the sign of a zero.
shifted(x::Real, t, along, across) = x - (t * along + 0.0)
shifted(z::Complex, t, along, across) =
    complex(shifted(real(z), t, along, 0), shifted(imag(z), t, across, 0))

function moved(x, t, direction, k)
    x isa Number && return shifted(x, t, direction[1, 2k-1], direction[1, 2k])
    part(column) = reshape(direction[1:length(x), column], size(x))
    return shifted.(x, t, part(2k - 1), part(2k))
end

# Each part of a result has its own weight, so that errors cannot cancel.
weighed(y::Real) = Float64(y)
weighed(z::Complex) = weighed(real(z)) + 0.625 * weighed(imag(z))
weighed(y::Tuple) = +(ntuple(k -> weighed(y[k]) * (1 / (0.3 + k)), length(y))...)
weighed(y::NamedTuple) = weighed(values(y))
weighed(A::AbstractArray) = sum(weighed.(vec(collect(A))) ./ (0.1 .+ (1:length(A))))

# The cotangent varies too, so that a pullback is differentiated in it.
function jet(g, offset)
    function scaled_slope(t)
        y, back = pullback(g, t)
        return something(back(1 + t)[1], 0.0), y
    end
    (slope, value), (growth,) = withgradient(scaled_slope, offset)
    return value, slope, something(growth, 0.0) - slope
end

value_only(g, offset) = (g(offset), NaN, NaN)

# Point 0 gives the number of points.
function probed(probe, f, points, point, offset, direction)
    point == 0 && return (Float64(length(points)), NaN, NaN)
    arguments = with_parts(floated(points)[point])
    along(t) = ntuple(k -> moved(arguments[k], t, direction, k), length(arguments))
    return probe(t -> weighed(f(along(t)...)), offset)
end
