mutable struct Link
    value::Int
    next::Link
    Link(value) = new(value)
end

mutable struct Point
    x::Float64
end

mutable struct Lazy
    count::Int
    point::Point
    values::Vector{Int}
    Lazy() = new(0)
end

function chain(count)
    first = last = Link(1)
    for k in 2:count
        last = last.next = Link(k)
    end
    total = first.value
    while isdefined(first, :next)
        first = first.next
        total += first.value
    end
    return total
end

println(chain(1), " ", chain(5))

lazy = Lazy()
states(x) = (isdefined(x, :count), isdefined(x, :point), isdefined(x, 3), isdefined(x, :other), isdefined(x, 4))
println(states(lazy))
lazy.point = Point(1.0)
println(states(lazy))
lazy.values = [1]
println(states(lazy), isdefined((a=1,), :a), isdefined((1, 2), 3))

words, rows = Vector{String}(undef, 3), Matrix{Vector{Int}}(undef, 2, 2)
points, anything = Vector{Point}(undef, 2), Vector{Any}(undef, 2)
words[2], rows[2, 1], points[1], anything[2] = "two", [1], Point(2.0), 0
println([isassigned(words, k) for k in 0:4], [isassigned(rows, k) for k in 1:4], isassigned(rows, 2, 1))
println([isassigned(points, k) for k in 1:2], [isassigned(anything, k) for k in 1:2])
println(isassigned(view(words, 2:3), 1), isassigned(view(words, 2:3), 2), isassigned(Vector{Int}(undef, 2), 2))
println(isassigned([[1], [2]], 2), isassigned([Point(0.0)], 1), isassigned(fill(nothing, 2), 1))

mutable struct Maybe
    number::Union{Nothing,Int}
    name::Union{Nothing,String}
    Maybe() = new()
end
println(isdefined(Maybe(), :number), isdefined(Maybe(), :name), isassigned(Vector{Union{Nothing,Int}}(undef, 1), 1))

nested, names, pairs = resize!([[1], [2]], 3), ["a", "b"], resize!([("a", 1)], 2)
pop!(names)
resize!(names, 2)
println([isassigned(nested, k) for k in 1:3], [isassigned(names, k) for k in 1:2], [isassigned(pairs, k) for k in 1:2])
println(isassigned(resize!([(1, 2.0)], 2), 2))
