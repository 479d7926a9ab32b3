# Julia assigns some targets before it evaluates the later values, which a closure can see.
function at_once(i, j)
    seen = () -> i
    i, k = j, seen()
    return k
end

function source_is_a_target(i, j)
    seen = () -> i
    i, j = j, seen()
    return j
end

function source_is_in_a_target(i, j, v)
    seen = () -> i
    i, v[j], k = j, 0, seen()
    return k
end

println(at_once(1, 2), " ", source_is_a_target(1, 2), " ", source_is_in_a_target(1, 2, [1, 2]))
