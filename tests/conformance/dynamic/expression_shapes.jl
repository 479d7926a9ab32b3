# A macro sees code as Julia's parser gives it, and code that passes through one keeps its meaning.
shape(x) = x isa Expr ? "($(x.head) $(join(shape.(x.args), " ")))" : x isa LineNumberNode ? "L" :
           x isa QuoteNode ? "'" * shape(x.value) : string(x)
macro fingerprints(forms...)
    fingerprint(form) = foldl((total, byte) -> (31total + byte) % 1000003, codeunits(shape(form)); init=0)
    return Expr(:vect, map(fingerprint, forms)...)
end

shapes(n::Int) = n .+ @fingerprints(
    (a; b), begin a end, :(a + $b), for i in a, j in c b end, while a b end, function f(x) a end,
    f(x)::T = a, x -> a, (x, y) -> begin a end, function (x) a end, if a b elseif c d else e end,
    a ? b : c, let x = 1; a end, let; a end, try a catch e; b finally c end, try a finally c end,
    f(x) do y; a end, (local a, b), (return a), [a b; c d], [a; b], [a b], [a, 'b'], T[a],
    [a for a in b if c for d in e], (2a for a in b, c in d if e), T[a for a in b], a.b, a.:+, a .&& b,
    (a .= b), (a .+= b), (a -= 1), a .+ b, f.(a; b), a', -a, a <: b, a[begin, end], (a=1,), (; a=1),
    f(a, k=2; b=1), @m(a, b = 1), A.@m(a), "a$b", a .< b < c, T{<:a} where {a,b}, a..., a && b || c,
    struct A <: B x::T end)

macro same(code)
    esc(deepcopy(code))
end

@same begin
    abstract type Shape end
    Base.@kwdef mutable struct Box{T<:Real} <: Shape
        const width::T = 2
        height::T
    end
    "The area."
    area(b::Box{T}; scale::T=one(T)) where {T} = scale * b.width * b.height
end

@same function round_trip(n::Int)
    A = [1 n; 3 4]
    A[end, begin] += 1
    v = Float64[A'[1, 2]; n]
    v .*= 2 .+ (0 .< v .<= 4)
    w = [i * j for i in 1:n for j in 1:i if isodd(j)]
    (; height) = box = Box(height=n)
    first, rest... = map(v) do x
        x > 5 ? x : -x
    end
    for i in 1:2, j in 1:3
        j == 2 && continue
        n += i * j
    end
    caught = try
        sqrt(-n)
    catch
        1
    else
        2
    finally
        n += 1
    end
    return A, v, w, area(box; scale=2), first, rest, n, caught, sum(x for x in w), length("$(n)!"),
        ((a, b=2; c=3) -> a + b + c)(height), 'b' - 'a'
end

#? shapes(0)
#? round_trip(3)
