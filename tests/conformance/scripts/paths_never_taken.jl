# Code that could fail for some values, and does not for these.

for x in get(Dict(1 => [1, 2]), 1, nothing)
    print(x)
end
try
    for x in get(Dict(1 => [1, 2]), 2, nothing) end
catch e
    println(e isa MethodError)
end

function gate(a, name, b)::Bool
    if name == "and"
        return a & b
    elseif name == "or"
        return a | b
    end
end
println(gate(true, split("or")[1], false))
try gate(true, split("xor")[1], false) catch e; println(e isa MethodError) end

struct Slope{T} <: Number; value::T; slopes::Vector{T}; end
Base.:+(a::Slope, b::Slope) = Slope(a.value + b.value, a.slopes + b.slopes)
println(sum([Slope(1.0 * k, [1.0]) for k in 1:parse(Int, "3")]).value)

println(intersect!([], [1]), union([], []))

mutable struct Wrapper; content::Any; end
function unwrapped(w)
    global inner = w.content
    return inner isa Int ? inner : unwrapped(inner)
end
println(unwrapped(Wrapper(Wrapper(1))))

# All vectors of functions may hold the same ones, as far as inference knows.
binary, unary = Function[(x, y) -> x + y], Function[x -> -x]
println([f(1, 2) for f in binary], [f(1) for f in unary])

function outline(depth, is_last, margin)
    depth == 0 && return "$(margin).\n"
    inner = is_last ? margin * "  " : margin * "| "
    return "$(margin)+\n" * outline(depth - 1, false, inner) * outline(depth - 1, true, inner)
end
print(outline(parse(Int, "2"), true, ""))

# The count could be a float, for all that inference knows.
function filled(settings)
    v = zeros(settings["count"])
    for i in 2:settings["count"]
        v[i] = v[i-1] + settings["step"]
    end
    return v
end
println(filled(Dict("count" => 3, "step" => 0.5)), filled(Dict("count" => 2, "step" => 0.25, "name" => "a")))
