# Untyped fields, and an incomplete `new`.
struct Cons
    head
    tail
end
build(k, acc) = k == 0 ? acc : build(k - 1, Cons(k, acc))
total(c) = c === nothing ? 0 : c.head + total(c.tail)

function list(v::Vector{Float64}, n::Int)
    total(build(round(Int, 10v[1]), nothing))
end

mutable struct Ring
    x::Float64
    next::Ring
    Ring(x) = (r = new(x); r.next = r)
end

function ring(v::Vector{Float64}, n::Int)
    a = Ring(1.0)
    b = Ring(2.0)
    a.next = b
    a.next.next.x
end

#? list([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? list([2.0, 7, 1], 2)
#? ring([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? ring([2.0, 7, 1], 2)
