# Structs that hold their own type.
struct Cons
    head::Float64
    tail::Union{Nothing,Cons}
end
len(::Nothing) = 0
len(c::Cons) = 1 + len(c.tail)

function list(v::Vector{Float64}, n::Int)
    l = nothing
    for x in v
        l = Cons(x, l)
    end
    (len(l), l.head, l.tail.head)
end

mutable struct Ring
    x::Float64
    next::Union{Nothing,Ring}
end

function ring(v::Vector{Float64}, n::Int)
    a = Ring(v[1], nothing)
    b = a
    for x in v[2:end]
        b.next = Ring(x, nothing)
        b = b.next
    end
    b.next = a
    s = 0.0
    c = a
    for i in 1:20
        s += c.x
        c = c.next
    end
    (s, b.next === a, a.next === a)
end

struct T
    kids::Vector{T}
    w::Float64
end
grow(k, w) = T([grow(k - 1, w / i) for i in 1:k], w)
tot(t) = t.w + sum(tot, t.kids; init=0.0)

function rose_tree(v::Vector{Float64}, n::Int)
    tot(grow(n, v[1]))
end

abstract type E end
struct Num <: E
    x::Float64
end
struct Add <: E
    a::E
    b::E
end
struct Mul <: E
    a::E
    b::E
end
ev(e::Num) = e.x
ev(e::Add) = ev(e.a) + ev(e.b)
ev(e::Mul) = ev(e.a) * ev(e.b)

function expression(v::Vector{Float64}, n::Int)
    e = Num(1.0)
    for x in v
        e = x > 2 ? Add(e, Num(x)) : Mul(Num(x), e)
    end
    ev(e)
end

struct H
    w::Float64
    l::Union{Nothing,H}
    r::Union{Nothing,H}
end
cost(h, d) = h.l === nothing ? h.w * d : cost(h.l, d + 1) + cost(h.r, d + 1)

function huffman(v::Vector{Float64}, n::Int)
    q = [H(abs(x), nothing, nothing) for x in v]
    while length(q) > 1
        sort!(q; by=h -> -h.w)
        a, b = pop!(q), pop!(q)
        push!(q, H(a.w + b.w, a, b))
    end
    cost(q[1], 0)
end

#? list([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? list([2.0, 7, 1], 2)
#? ring([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? ring([2.0, 7, 1], 2)
#? rose_tree([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? rose_tree([2.0, 7, 1], 2)
#? expression([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? expression([2.0, 7, 1], 2)
#? huffman([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? huffman([2.0, 7, 1], 2)
