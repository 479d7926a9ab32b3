# Each step of an iteration is taken once, in Julia's order, whatever has to be known of its size.

# The result, and a digest of the values that were seen.
function watched(work)
    digest = Ref(0)
    result = work(x -> (digest[] = 3digest[] + x; x))
    return result, digest[]
end

steps(n::Int) = watched(see -> [see(10k) for k in 1:n if isodd(see(k))]),
    watched(see -> [see(j) for i in 1:n for j in 1:see(i)]),
    watched(see -> collect(Iterators.takewhile(k -> see(k) < 3, 1:n))),
    watched(see -> [a * b for a in (see(i) for i in 1:2), b in (see(j) for j in 3:n)]),
    watched(see -> map(+, (see(i) for i in 1:n), 1:2))
#? steps(4)

shapes(A::Matrix{Int}, n::Int) = [i * j for i in 1:3, j in Iterators.filter(isodd, 1:n)],
    [i * j for i in 1:3, j in n], collect(Iterators.accumulate(+, A)), values(pairs(A)),
    length(collect(Iterators.takewhile(<(1), Iterators.countfrom(0.0, 0.1)))),
    Base.IteratorSize(zip(A, 1:n)) isa Base.SizeUnknown, eltype(Tuple{Int,Float64}) == Real,
    eltype(pairs(vec(A))) == Pair{Int,Int}, eltype(Iterators.cycle(A)) == Int
#? shapes([1 2 3; 4 5 6], 4)

assigned(n::Int) = (r = Ref(0); setfield!(r, :x, n > 0 ? n : 2.0); r.x += 1.0; r[])
#? assigned(1)
#? assigned(0)
