# Macros from an included module, and `eval` among statements that print.
include(joinpath(@__DIR__, "included", "tracing_macros.jl"))
using .Tracing

@snippet position begin
    x::Float64
    y::Float64
end
struct Particle
    @position
    mass::Int
end

value = 3
y = @traced value^2 + Particle(1, 2, 3).mass
for (name, op) in (:add => :+, :mul => :*)
    println("defining ", name)
    @eval $name(a, b) = $op(a, b)
    @eval println($(string(name)), ": ", $name(2, 5))
end
code = :(2value + y)
println(eval(code), " ", eval(Meta.parse("value * 7")))
if abspath(PROGRAM_FILE) == @__FILE__
    println(basename(@__FILE__), ":", @__LINE__)
end
