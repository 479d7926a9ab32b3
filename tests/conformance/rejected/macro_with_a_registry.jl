# The program would see the vector as it was before the macro ran.
const NAMES = Symbol[]
macro register(name)
    push!(NAMES, name)
    return nothing
end
@register first #! changing `NAMES` during the build

registered(n::Int) = n + length(NAMES)
