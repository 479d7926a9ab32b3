# A function that a struct defines is local to it, unless it is a constructor.
struct Plain
    value::Int
    Plain() = new(1)
end

checked(x::Int) = -x

struct Other
    value::Int
    Plain() = new(2)
    checked(x::Int) = abs(x)
    Other(x; scale=1) = new(scale * checked(x) + sum(map(checked, [x])))
end

println(Plain(), " ", Other(-3; scale=2), " ", checked(4))

value, seconds, bytes, collecting, counters = @timed sum(1:10)
println(value, " ", seconds >= 0)
