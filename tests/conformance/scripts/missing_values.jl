# `missing` in logic, arithmetic, arrays and statistics.
using Statistics

println((missing + 1, sqrt(missing), missing == 1, true | missing, false & missing, true & missing))

readings = [4.0, missing, 1.5, 7.0, missing]
println(typeof(readings), " ", nonmissingtype(eltype(readings)))
println(sum(readings))
println(readings == readings)
println(7 in readings)
println(2 in readings)
println(all(readings .> 0))
println(isequal(readings, readings), " ", sortperm(readings), " ", coalesce.(readings, 0.0))

known = skipmissing(readings)
println((sum(known), mean(known), median(known), argmax(known), findall(>(2), known)))
println(sum(skipmissing(readings[2:2])))
try
    readings[2] > 0 && println("positive")
catch e
    println(e isa TypeError)
end
