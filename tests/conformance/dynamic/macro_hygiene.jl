# What a macro does not escape is its own, or a global of the module that defines it.
module Units
export @scaled, @doubled_twice
const SCALE = 100
stretch(x) = SCALE * x
"Converts metres."
macro scaled(x)
    return :(stretch($(esc(x)))^2)
end
macro doubled(x)
    return quote
        value = $(esc(x))
        value + value
    end
end
macro doubled_twice(x)
    return quote
        value = @doubled $(esc(x))
        @doubled(value) + value
    end
end
end
using .Units

offset = 7
macro plus_offset(x)
    :($(esc(x)) + offset)
end

macro repeat_until(condition, body)
    quote
        count = 0
        while !$(esc(condition))
            $(esc(body))
            count += 1
        end
        count
    end
end

weigh(x; by=1, shift=0) = by * x + shift
macro with_names(x)
    quote
        by = 3
        pair = (by=by, rest=[i * by for i in 1:3 if i != 2])
        inner(y, z=2; shift=5) = weigh(y + z; by, shift)
        local total::Float64 = sum(k -> inner(k), pair.rest)
        try
            error("no")
        catch e
            total += e isa ErrorException
        end
        @inbounds for (i, v) in enumerate(pair.rest)
            total += i * v * $(esc(x))
        end
        total + pair.by
    end
end

macro point(name, fields...)
    quote
        struct $(esc(name)){T}
            $((:($field::T) for field in fields)...)
        end
        Base.length(::$(esc(name))) = $(length(fields))
        $(esc(:total))(p::$(esc(name))) = +($((:(p.$field) for field in fields)...))
    end
end
@point Triple a b c

macro define_negated()
    :(negated(x) = -x)
end
@define_negated

# This hides Base's.
macro assert(x)
    return :(Base.@assert($(esc(x)) > 0); 42)
end

macro power(x, n::Int)
    n == 0 ? 1 : :($(esc(x)) * @power($(esc(x)), $(n - 1)))
end
macro power(x)
    :(@power $(esc(x)) 2)
end

macro doubled_in_place(x)
    esc(:($x + $x))
end

function hygiene(value::Int)
    stretch, SCALE, offset, count, by, i, e = 1, 2, 3, 4, 5, 6, 7
    trips = @repeat_until count > 10 count += value + 1
    p = Triple(1, 2, value)
    return @scaled(value), Units.@doubled(value), @doubled_twice(value), @plus_offset(offset), trips,
        count, @with_names(by + i + e), length(p), total(p), negated(value), @power(value, 3),
        @power(value), @assert(value)
end

function under_dots(v::Vector{Float64})
    return @. @doubled_in_place(v * v) - v
end

#? hygiene(3)
#? hygiene(0)
#? under_dots([1.0, 2.0])
