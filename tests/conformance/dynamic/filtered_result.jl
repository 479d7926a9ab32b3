# The length of a filtered vector depends on its values, two calls below the entry.
function positives(x)
    return filter(>(0), x)
end
log_positives(x) = log.(positives(x))

function filtered_result(v::Vector{Float64})
    return log_positives(v)
end

#? filtered_result([2.0, -1, 0.5])
#? filtered_result([-1.0])
