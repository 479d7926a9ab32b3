# Mathematical constants, which take the precision of whatever they meet.

abstract type AbstractIrrational <: Real end
struct Irrational{name} <: AbstractIrrational end

const π = Irrational{:π}()
const pi = π
const ℯ = Irrational{:ℯ}()
const MathConstants = (; π, pi, ℯ, e=ℯ, γ=Irrational{:γ}(), eulergamma=Irrational{:γ}(),
    φ=Irrational{:φ}(), golden=Irrational{:φ}(), catalan=Irrational{:catalan}())

# The nearest Float64, and what it lacks.
split_constant(::Irrational{:π}) = (3.141592653589793, 1.2246467991473532e-16)
split_constant(::Irrational{:ℯ}) = (2.718281828459045, 1.4456468917292502e-16)
split_constant(::Irrational{:γ}) = (0.5772156649015329, -4.942915152430645e-18)
split_constant(::Irrational{:φ}) = (1.618033988749895, -5.432115203682506e-17)
split_constant(::Irrational{:catalan}) = (0.915965594177219, 3.747558421514984e-18)

(::Type{T})(x::Irrational) where {T<:HardwareFloat} = Core.convert(T, split_constant(x)[1])
printed(::Irrational{name}) where {name} = string(name)

promote_rule(::Type{<:AbstractIrrational}, ::Type{T}) where {T<:Real} =
    T <: AbstractFloat ? T : T <: BigReal ? BigFloat : Float64
float(::Type{<:AbstractIrrational}) = Float64
zero(::Type{<:AbstractIrrational}) = false
one(::Type{<:AbstractIrrational}) = true

-(x::AbstractIrrational) = -Float64(x)
+(x::AbstractIrrational, y::AbstractIrrational) = Float64(x) + Float64(y)
-(x::AbstractIrrational, y::AbstractIrrational) = Float64(x) - Float64(y)
*(x::AbstractIrrational, y::AbstractIrrational) = Float64(x) * Float64(y)
/(x::AbstractIrrational, y::AbstractIrrational) = Float64(x) / Float64(y)
^(x::AbstractIrrational, y::AbstractIrrational) = Float64(x)^Float64(y)
^(x::AbstractIrrational, p::Integer) = x === ℯ ? exp(p) : Float64(x)^p
^(x::AbstractIrrational, p::AbstractFloat) = x === ℯ ? exp(p) : oftype(p, x)^p
sin(::Irrational{:π}) = 0.0
tan(::Irrational{:π}) = 0.0
cot(::Irrational{:π}) = -Inf
log(::Irrational{:ℯ}) = 1
log(::Irrational{:ℯ}, x::Number) = log(x)
sign(::AbstractIrrational) = 1.0
rationalize(::Type{T}, x::AbstractIrrational; tol::Real=0) where {T<:Integer} =
    rationalize(T, big(x); tol)
isfinite(::AbstractIrrational) = true
isinteger(::AbstractIrrational) = false

# No float, integer or fraction equals one of them.
==(x::AbstractIrrational, y::AbstractIrrational) = x === y
==(::AbstractIrrational, ::Real) = false
==(::Real, ::AbstractIrrational) = false
<(x::AbstractIrrational, y::AbstractIrrational) = Float64(x) < Float64(y)
is_below_constant(x, y) = Float64(x) - split_constant(y)[1] < split_constant(y)[2]
<(x::Real, y::AbstractIrrational) = is_below_constant(x, y)
<(x::AbstractIrrational, y::Real) = !is_below_constant(y, x) & !isnan(y)
<=(x::AbstractIrrational, y::AbstractIrrational) = Float64(x) <= Float64(y)
<=(x::Real, y::AbstractIrrational) = x < y
<=(x::AbstractIrrational, y::Real) = x < y
