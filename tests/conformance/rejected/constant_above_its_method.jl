# A constant is computed before the methods below it exist.
twice(x::Float64) = 2x
const FOUR = twice(2) #! MethodError
twice(n::Int) = 2n

shifted(n::Int) = n + FOUR
