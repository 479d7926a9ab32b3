lines(text) = eachline(IOBuffer(text))
println(setdiff(["a", "z"], lines("a\nb")), intersect(["a", "z"], lines("a\nb")))
println(isdisjoint(["b", "c"], lines("a\nb")), issetequal(["b", "a"], lines("a\nb")))

source = lines("a\nb\nc")
println(collect(zip(source, 1:2)), collect(source))

numbers = (parse(Int, line) for line in lines("1\n2\n3"))
println(isempty(numbers), collect(numbers))

header, rows... = lines("x\n1\n2")
first_letter, second_letter, others... = "été à"
println(header, collect(rows), second_letter, others)

letters = Iterators.Stateful("abc")
println(popfirst!(letters), peek(letters), collect(letters), isempty(letters))
counts = Iterators.Stateful(1:7)
println(collect(Iterators.take(counts, 2)), isempty(Iterators.take(counts, 2)), stack([k, k] for k in counts))

rows = [[0.0], [0.0]]
rows .= Ref([1])
rows[1][1] = 5
println(rows)

mutable struct Countdown
    left::Int
end
Base.iterate(c::Countdown, _=nothing) = c.left == 0 ? nothing : ((c.left -= 1) + 1, nothing)
Base.length(c::Countdown) = c.left
Base.eltype(::Type{Countdown}) = Int
shared = Countdown(2)
println(collect(Iterators.flatten([shared, Countdown(3), shared])))
shared.left = 2
println([10k + x for k in 1:2 for x in shared])
