module Tables
const SQUARES = Int[]
__init__() = append!(SQUARES, (1:3) .^ 2)
println("before: ", SQUARES)
end
println("after: ", Tables.SQUARES)

function kind(n::Int) :integer end
function twice(n::Int) :Int
    2n
end

function (@main)(arguments)
    println(length(arguments), " ", kind(1), " ", twice(4))
    return 0
end
println(VERSION >= v"1.6", " ", VERSION < v"1.12.0", " ", v"1.2.3", " ", [v"2"], " ", repr(v"0.1"))
