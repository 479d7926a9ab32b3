# Closures share a variable however late it is assigned, and however long they are kept.

function evaluate(text)
    position = 1
    next() = position <= length(text) ? text[position] : '\0'
    function terms()
        total = factors()
        while next() == '+'
            position += 1
            total += factors()
        end
        return total
    end
    function factors()
        total = atom()
        while next() == '*'
            position += 1
            total *= atom()
        end
        return total
    end
    function atom()
        position += 1
        text[position-1] == '(' || return text[position-1] - '0'
        inner = terms()
        position += 1
        return inner
    end
    return terms()
end
println(evaluate("2*(3+4)+1"))

function doubled_first(v)
    twice(i) = 2 * item(i)
    item(i) = v[i]
    return twice(1)
end
println(doubled_first([1]), " ", doubled_first([1.5]))

function assigned_by_closure()
    local x
    assign() = (x = 1)
    before = @isdefined x
    assign()
    return before, @isdefined(x), x
end
println(assigned_by_closure())

function read_too_early()
    read_it() = y
    early = try read_it() catch e; e isa UndefVarError end
    y = 2
    return early, read_it()
end
println(read_too_early())

function assigned_on_one_path(is_early)
    is_early && (z = 1)
    read_it = () -> z
    z = 5
    return read_it()
end
println(assigned_on_one_path(parse(Bool, "true")), assigned_on_one_path(parse(Bool, "false")))

function one_for_each_trip(n)
    readers = []
    for i in 1:n
        push!(readers, () -> w)
        w = 10i
    end
    return [read_it() for read_it in readers]
end
println(one_for_each_trip(3))

function kept_by_a_call()
    count, step, readers = 0, 1, Function[]
    push!(readers, () -> count + step)
    count, step = 10, 5
    return readers[1]()
end
println(kept_by_a_call())

function chained(n)
    f = x -> x
    for i in 1:n
        inner = f
        f = x -> 2 * inner(x) + i
    end
    return f
end
println(chained(parse(Int, "20"))(1))

let
    is_even(k) = k == 0 || is_odd(k - 1)
    is_odd(k) = k != 0 && is_even(k - 1)
    println(is_even(parse(Int, "7")))
end
