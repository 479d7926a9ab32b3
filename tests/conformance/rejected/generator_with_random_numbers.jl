@generated function jittered(x)
    return :(x + $(rand())) #! calling rand() during the build
end

shaken(x::Float64) = jittered(x)
