scaled(x, shift=0; factor=1.0, label::String="none", steps) = string(label, ": ", factor * x * steps + shift)
settings = Dict(:steps => 3, :label => "run")
println(scaled(2; settings...), " ", scaled(2, 1; factor=0.5, settings...))
settings[:factor] = 10
println(scaled(2; factor=0.5, settings...))
for wrong in (Dict(:factor => 2), Dict(:steps => 1, :colour => 2))
    try
        scaled(1; wrong...)
    catch
        println("refused")
    end
end

columns = [[i, 2i] for i in 1:500]
println(size(hcat(columns...)), " ", sum(vcat(columns...)), " ", +(columns...), " ", max(first.(columns)...))

# Odds and ends of calls.
v = [5, 6, 7]
v[2, 1] += 1
println(v[2, 1], " ", checkbounds(Bool, v, 2, 2), " ", checkbounds(Bool, v, 3, 1), " ", nameof(scaled), " ", @coalesce(missing, 2, error()))
