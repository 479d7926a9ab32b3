# Each call finds the globals as the one before left them.
const SEEN = Dict{Int,Int}()
const WEIGHTS = [1.0, 2.0, 3.0]
const ALIAS = reshape(WEIGHTS, 1, 3)
const ROWS = [[1], [2]]
const FIXED = [10, 20]
const NOISE = rand(3)
const COPY = copy(NOISE)

mutable struct Best
    point::Union{Nothing,Vector{Float64}}
end
const BEST = Best(nothing)
visits = 0

function visit(key::Int)
    global visits += 1
    SEEN[key] = get(SEEN, key, 0) + 1
    return visits, SEEN[key], length(SEEN)
end
scale(factor::Float64) = (WEIGHTS .*= factor; 0)
weights() = copy(ALIAS)
extend(x::Int) = (push!(ROWS[1], x); 0)
row() = copy(ROWS[1])
keep(x::Vector{Float64}) = (BEST.point = 2x; 0)
kept() = BEST.point === nothing ? -1.0 : sum(BEST.point)
fixed(i::Int) = FIXED[i]
first_draw = NaN
is_same_draw() = (global first_draw; isnan(first_draw) && (first_draw = NOISE[1]); first_draw == COPY[1])
function fail_after_write(x::Float64)
    WEIGHTS[1] = x
    return sqrt(x)
end

#? visit(4)
#? visit(4)
#? visit(9)
#? scale(2.0)
#? weights()
#? extend(5)
#? extend(6)
#? row()
#? kept()
#? keep([1.0, 2.5])
#? kept()
#? fixed(2)
#? is_same_draw()
#? is_same_draw()
#? fail_after_write(-4.0)
#? weights()
