# `@goto`: out of loops, backwards, into an arm of an `if`, and across a loop's own `break`.
function first_product(A::Matrix{Int}, sought::Int)
    found = (0, 0)
    for i in axes(A, 1), j in axes(A, 2)
        k = 0
        while (k += 1) < 3
            A[i, j] * k == sought && (found = (i, j); @goto done)
        end
    end
    return -1, -1
    @label done
    return found
end

function collatz(n::Int)
    steps = 0
    @label again
    n == 1 && return steps
    n = iseven(n) ? n ÷ 2 : 3n + 1
    steps += 1
    @goto again
end

function machine(n::Int)
    trace = 0
    n < 0 && @goto negative
    @label halve
    trace = 10trace + 1
    n ÷= 2
    if isodd(n)
        @goto odd
    elseif n > 100
        @label negative
        n = abs(n) - 1
        trace = 10trace + 2
    end
    n > 0 && @goto halve
    @goto finish
    @label odd
    trace = 10trace + 3
    n -= 1
    @goto halve
    @label finish
    trace
end

function within_a_loop(v::Vector{Int})
    total = 0
    for x in v
        @label shrink
        x == 7 && continue
        x < 0 && break
        x > 9 && (x -= 5; @goto shrink)
        x == 3 && @goto next
        total += x
        @label next
    end
    root = begin
        guess = 1.0
        @label refine
        guess = (guess + total / guess) / 2
        abs(guess^2 - total) > 1e-9 ? (@goto refine) : guess
    end
    return total, root
end

#? first_product([1 2; 3 4], 8)
#? first_product([1 2; 3 4], 5)
#? collatz(27)
#? machine(300)
#? machine(-6)
#? within_a_loop([1, 12, 3, 14, 18, -1, 5])
