# A global has the type and the value of the latest assignment above it, in functions too.
scale = 2
scaled(v) = [scale * x for x in v]
println(scaled([1, 2]))
scale = 0.5
println(scaled([1, 2]))
scale = [1 2; 3 4]
println(scale * scale, " ", size(scale))

shape(x) = x + 1
first_shape = shape(1)
shape(x) = 10x
println(first_shape, " ", shape(1))

a, b = 1, "two"
a, b = b, a
println(a, " ", b)
c = d = 7
c += d
println(c, " ", d)

# An assignment in a loop is to a new local, unless the name is declared global.
total, last_seen = 0, -1
for i in 1:4
    global total += i / 2
    local last_seen = i
end
println(total, " ", last_seen)
n = 27
steps = 0
while n != 1
    global n = iseven(n) ? n ÷ 2 : 3n + 1
    global steps
    steps += 1
end
println(steps)
let n = 5
    steps = n^2
    println(steps)
end
println(n, " ", steps)

# A function reads what the loop around its call has just assigned.
level = 1.0
above(x) = x > level
for k in 1:3
    global level = 2level
    println(above(3), " ", [level + j for j in 1:2])
end

offset = 1
shifted = x -> x + offset
offset = 100
println(shifted(1))

if steps > 100
    kind = "long"
    describe(x) = 2x
else
    kind = "short"
    describe(x) = 3x
end
println(kind, " ", describe(5))
if steps < 0
    never = 1
end
println(@isdefined(never), " ", @isdefined(kind), " ", @isdefined(nowhere))

calls::Float64 = 0
function count_call()
    global calls += 1
    global latest = calls^2
end
foreach(_ -> count_call(), 1:3)
println(calls, " ", latest)
calls = 9
println(calls)

let hidden = 0
    global function next_id()
        hidden += 1
    end
end
println(next_id() + next_id())

v = zeros(3)
w = v
w[2] = 5
v .+= 1
history = []
for x in v
    push!(history, x)
end
println(w, " ", length(history))
result = begin
    part = 3
    part^2
end
println(result + part)
try
    global outcome = sqrt(-v[1])
catch
    global outcome = 0.0
end
println(outcome)
sum = 4
println(sum)

module Tally
count = 0
add!(k) = global count += k
add!(2)
end
Tally.add!(3)
println(Tally.count)
