# Rust gets one type for an array whose elements have come out of a container of several.
function scaled_steps(x::Float64)
    settings = Dict("steps" => 3, "step" => x)
    sizes = [settings["steps"], 2]
    return [settings["step"] * k for k in 1:settings["steps"]], [settings["step"], 1], Float64(sum(sizes))
end

sorted_either(flag::Bool, x::Float64) = sort(flag ? [2, 1] : [x, 0.5])

#? scaled_steps(0.25)
#? sorted_either(false, 2.0)
