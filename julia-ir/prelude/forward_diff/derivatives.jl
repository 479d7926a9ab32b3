# ForwardDiff's interface. Each element of the input has a lane of its own, in one `tabulate`, so
# the code does not grow with their number.

public derivative, derivative!, gradient, gradient!, jacobian, jacobian!, hessian, hessian!, Chunk,
    DerivativeConfig, GradientConfig, JacobianConfig, HessianConfig

# There are no chunks to size or buffers to keep, so a configuration says nothing.
struct Chunk{N} end
Chunk(size::Union{Integer,AbstractArray}, limit::Integer=12) = Chunk{1}()
abstract type AbstractConfig end
struct DerivativeConfig <: AbstractConfig end
struct GradientConfig <: AbstractConfig end
struct JacobianConfig <: AbstractConfig end
struct HessianConfig <: AbstractConfig end
DerivativeConfig(f, x, details...) = DerivativeConfig()
GradientConfig(f, x, details...) = GradientConfig()
JacobianConfig(f, x, details...) = JacobianConfig()
HessianConfig(f, x, details...) = HessianConfig()
const Setting = Union{AbstractConfig,Val}

misused(what, instead) = Core.refuse(string("DimensionMismatch: ", what), instead)

# The value of a result, and its slope along the first direction of the tag `T`.
function taken_apart(T, y::Real)
    x, d = value_under(T, y), slope_under(T, y, 1)
    return promote(x, d)
end

function taken_apart(T, z::Complex)
    (x, dx), (y, dy) = taken_apart(T, z.re), taken_apart(T, z.im)
    return Complex(x, y), Complex(dx, dy)
end

function taken_apart(T, A::AbstractArray)
    part(k) = wrap_like(narrowed(map(y -> taken_apart(T, y)[k], dense(A))), A)
    return part(1), part(2)
end

taken_apart(T, y) = misused(string("ForwardDiff cannot differentiate a result of type ", typeof(y)),
    "return a number, or an array of numbers")

# `f!(y, x)` as a function of `x`, which starts from what `y` holds.
writing_to(f!, y) = function (x)
    result = collect(dense(promote_type(eltype(y), eltype(x)), y))
    f!(result, x)
    return result
end

# Puts the value and the derivatives where a `!` form was told to.
delivered!(result::AbstractArray, y, derivatives...) = copyto_all!(result, last(derivatives))

function copyto_all!(destination, source)
    length(destination) == length(source) || dimension_mismatch(
        "a derivative of size ", size(source), " does not fit an array of size ", size(destination))
    assign!(destination, reshaped(dense(source), size(destination)))
    return destination
end

# Derivatives by one number.

function with_derivative(f, x::Real)
    T = typeof(Tag(f, typeof(x)))
    return taken_apart(T, f(dual(T, x, (one(x),))))
end

with_derivative(f, x) = misused(string("`derivative` needs a real number, not a ", typeof(x)),
    "use `gradient` or `jacobian` for an array")

function with_derivative(f!, y, x)
    values, slopes = with_derivative(writing_to(f!, y), x)
    assign!(y, values)
    return y, slopes
end

derivative(f, x) = with_derivative(f, x)[2]
derivative(f!, y::AbstractArray, x::Real, ::Setting...) = with_derivative(f!, y, x)[2]
derivative!(result, f, x) = delivered!(result, with_derivative(f, x)...)
derivative!(result, f!, y::AbstractArray, x::Real, ::Setting...) =
    delivered!(result, with_derivative(f!, y, x)...)

# Derivatives by an array.

# It falls fast, so that an earlier element counts for more in a tie.
slant(V, k) = V <: Integer ? 1 + 720720 ÷ k^2 : inv((k + 0.37)^4)
slant(::Type{D}, k) where {D<:Dual} = slant(valtype(D), k)

# `(value, slope)` for each lane. An empty input has one lane, which gives the value.
function lanes(check, f, x)
    x isa AbstractArray{<:Real} || return misused(
        string("this derivative needs an array of real numbers, not a ", typeof(x)),
        "use `derivative` for one number")
    X = narrowed(x)
    V = eltype(X)
    T = Sweep{typeof(f),V,next_level(f, V)}
    function seeded(lane, position)
        k = to_linear(size(X), position)
        return dual_of(T, V, at(X, position...), (k == lane, slant(V, k)))
    end
    return tabulate((max(length(X), 1),)) do lane
        y = f(wrap_like(tabulate((position...) -> seeded(lane, position), size(X)), x))
        taken_apart(T, check(y))
    end
end

one_number(y) = y isa Real ? y : misused(
    string("`gradient` needs a function that returns a real number, not a ", typeof(y)),
    "use `jacobian`")
an_array(y) = y isa AbstractArray ? y : misused(
    string("`jacobian` needs a function that returns an array, not a ", typeof(y)),
    "use `gradient`")

function with_gradient(f, x)
    found = lanes(one_number, f, x)
    slopes = tabulate((position...) -> at(found, to_linear(size(x), position))[2], size(x))
    return at(found, 1)[1], wrap_like(slopes, x)
end

function with_jacobian(f, x)
    found = lanes(an_array, f, x)
    y = at(found, 1)[1]
    slopes = tabulate((i, k) -> nth(at(found, k)[2], i), (length(y), length(x)))
    return y, wrap_like(slopes, x, y)
end

function with_jacobian(f!, y, x)
    values, slopes = with_jacobian(writing_to(f!, y), x)
    assign!(y, values)
    return y, slopes
end

gradient(f, x, ::Setting...) = with_gradient(f, x)[2]
gradient!(result, f, x, ::Setting...) = delivered!(result, with_gradient(f, x)...)
jacobian(f, x, ::Setting...) = with_jacobian(f, x)[2]
jacobian(f!, y::AbstractArray, x::AbstractArray, ::Setting...) = with_jacobian(f!, y, x)[2]
jacobian!(result, f, x, ::Setting...) = delivered!(result, with_jacobian(f, x)...)
jacobian!(result, f!, y::AbstractArray, x::AbstractArray, ::Setting...) =
    delivered!(result, with_jacobian(f!, y, x)...)
hessian(f, x, ::Setting...) = jacobian(y -> gradient(f, y), x)
hessian!(result::AbstractArray, f, x, ::Setting...) = copyto_all!(result, hessian(f, x))

hessian!(result, f, x, ::Setting...) =
    delivered!(result, f(x), with_jacobian(y -> gradient(f, y), x)...)

function delivered!(result::DiffResults.DiffResult, y, derivatives...)
    y isa AbstractArray ? copyto_all!(result.value, y) : (result.value = oftype(result.value, y))
    kept(k) = k > length(derivatives) ? result.derivs[k] : derivatives[k] isa AbstractArray ?
        copyto_all!(result.derivs[k], derivatives[k]) : oftype(result.derivs[k], derivatives[k])
    result.derivs = ntuple(kept, length(result.derivs))
    return result
end
