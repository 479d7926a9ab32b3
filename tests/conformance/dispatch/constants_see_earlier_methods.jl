# A constant is computed where it stands, with the methods that exist there.
weight(x) = 1
scaled(x) = 10 * weight(x)
const EARLY = scaled(2)
const TABLE = [scaled(k) for k in 1:2]
const COULD = applicable(weight, 1, 2)
weight(x::Int) = 2
const MIDDLE = scaled(2) + EARLY
weight(x::Int) = 3
weight(x, y) = 0
const LATE = scaled(2)

seen(n::Int) = EARLY, TABLE, COULD, MIDDLE, LATE, scaled(n), scaled(2)

#? seen(2)
