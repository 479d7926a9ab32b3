using LinearAlgebra

struct Point{T,L}
    x::T
    label::L
end
struct Marker end
@enum Colour red green

println(Point(1f0, "a"), " ", [Point(0.5, :b)], " ", Marker(), " ", [Marker()], " ", Point([1f0], (1,)))
println([red], " ", Dict(green => Point(1, 'c')))
println(Dict(1 => 2f0), Dict("a" => [1]), Dict{Int,Int}())
println(Set([1f0]), Set(["a"]), Set{Int}(), keys(Dict(1 => 2)), values(Dict(1 => 2f0)))
println([1 => 2f0], [:a], ['a'], [nothing, 1], [1 // 2, 2 // 1], [1:2], [(a=1,)])
println([(1, "a")], ["a" "b"; "c" "d"], fill("x", 1, 1, 2, 2), String[], split("a b"), (1 => 2) => 3)
println(Ref(1), LinRange(0, 1, 3), Val(2), CartesianIndices((2, 3)), 'a':'c', sin, sin ∘ cos, Vector{Int})
println(I, Diagonal([1, 2]), Bidiagonal([1, 2], [3], :U), UpperTriangular([1 2; 3 4]), 1 // 2 + 3im)
for x in (1 / 3, 123456.7, 999999.7, 1e-5 / 3, 100000.0)
    print(repr(x; context=:compact => true), " ")
end
println(summary(0:0.5:1), ", ", summary(Dict(1 => 2)), ", ", summary("ab"))

display([1.5 -2.25e-7; 1e6 NaN; 100 1/3; -Inf 0])
display([1 / 3, 100])
display(Float32[1/3 2f10])
display([1+2im 3.5im; 10 -1/3])
display([1 // 2, 10 // 3, 4 // 1])
display(["a" => 1, "bcd" => 22])
display([true false])
display(['a', '€'])
display(reshape(1:8, 2, 2, 2))
foreach(display, (zeros(0), zeros(0, 3), fill(1.0), 1:3, LinRange(0, 1, 4), "a", pi, green, nothing))
display([1 20; 3 4]')
display(view([1 2; 3 4], :, 1))
display(Diagonal([1.5, 20]))
display(UpperTriangular([1 2; 3 40]))
display(2.0I)
display(Dict(:a => [1 / 3]))
display(Set([1 / 3]))
display([[1 / 3], [2.0, 3.0]])
display([Point(1 / 3, 2) Point(1.0, 3)])
