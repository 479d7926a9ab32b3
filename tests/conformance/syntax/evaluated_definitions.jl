# `@eval` and `eval` over constants, variables and computed names.
struct Dual{T}
    value::T
    slope::T
end

const SLOPES = [:sin => :(cos(x)), :exp => :(exp(x))]
push!(SLOPES, :sqrt => :(1 / 2sqrt(x)))
for (f, slope) in SLOPES
    @eval import Base: $f
    @eval function $f(d::Dual)
        x = d.value
        Dual($f(x), d.slope * $slope)
    end
end
foreach((:+, :-)) do op
    @eval Base.$op(a::Dual, b::Dual) = Dual($op(a.value, b.value), $op(a.slope, b.slope))
end

sizes = 2:2
sizes = first(sizes):3
for n in sizes
    name, fields = Symbol(:Vec, n), [Symbol('a' + k - 1) for k in 1:n]
    @eval begin
        struct $name
            $([:($field::Int) for field in fields]...)
        end
        "The sum of the fields."
        $(Symbol(lowercase(string(name)), :_sum))(v::$name) = +($((:(v.$f) for f in fields)...))
    end
end

for T in (Float32, Float64, Complex{Float64})
    T <: Real || continue
    @eval tolerance(::Type{$T}) = $(sqrt(eps(T)))
    @eval const $(Symbol("HALF", 8sizeof(T))) = $(T(0.5))
end

function define_table(name, values)
    eval(:($name(k) = $values[k]))
end
define_table(:square_of, [k^2 for k in 1:4])

horner(cs) = isempty(cs) ? 0 : :($(cs[1]) + x * $(horner(cs[2:end])))
const cubic = eval(:(x -> $(horner([1, 1 // 2, 3, π]))))

if VERSION >= v"1.0"
    edition() = 1
    macro only_here()
        2
    end
else
    edition() = 0
end

function evaluated(x::Float64, k::Int)
    d = sqrt(exp(Dual(x, 1.0)) - sin(Dual(x, 1.0)))
    return d.value, d.slope, vec2_sum(Vec2(1, k)), vec3_sum(Vec3(1, 2, k)), tolerance(Float32), HALF32,
        HALF64, square_of(k), cubic(x), edition(), @only_here
end

#? evaluated(0.5, 3)
#? evaluated(0.5, 5)
