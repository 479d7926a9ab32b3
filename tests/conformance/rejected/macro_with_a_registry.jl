# The program would see the vector as it was before the macro ran.
const NAMES = Symbol[]
macro register(name) #! changing `NAMES` during the build
    push!(NAMES, name)
    return nothing
end
@register first

registered(n::Int) = n + length(NAMES)
