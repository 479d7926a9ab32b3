stems = ["", "a", "a\0", "shared prefix, ", "shared prefix", "shared ", "é", "\xff", "exactly", "exactly8"]
words = [stems[k*k%10+1] * stems[k%7+1] * (k % 3 == 0 ? "" : string(k % 11)) for k in 1:300]
trail(order) = foldl((total, k) -> 31total + k, order)
println(trail(sortperm(words)), " ", trail(sortperm(words, rev=true)), " ", issorted(sort(words)))
println(trail(sortperm(1:300, by=k -> words[k])), " ", repr(sort(split(join(words, "|"), "|"))[150]))
println([trail([0; sortperm(1:count, lt=(a, b) -> a * a % 7 < b * b % 7)]) for count in (0, 1, 7, 8, 9, 16, 17, 100)])

a, b = Set(1:2:20), Set(1:3:20)
println(sort(collect(intersect(a, b))), sort(collect(setdiff(a, b))), sort(collect(filter(>(15), a))), length(a))

mutable struct Town
    name::String
    number::Int
    visits::Int
end
towns = [Town("t", k % 50, 0) for k in 1:100]
seen = Set(towns[1:60])
foreach(town -> town.visits += 1, towns)
twins, seen_twins = deepcopy((towns, seen))
println(count(in(seen), towns), " ", count(in(seen_twins), twins), " ", count(in(seen), twins))

lists, counts = deepcopy((Dict("a" => [1]), Dict{Int,Union{Nothing,Int}}(1 => nothing)))
println(lists, counts[1])

mutable struct Person
    name::String
    number::Int
end
people = [Person("Ada", 1), Person("Grace", 2), Person("no. $(length(words))", 3)]
known = Set([Person("Edsger", 4), people[1], people[3]])
people[1].name *= " L."
println([person in known for person in people], length(push!(known, people[1])))

rows = [[k] for k in 1:2000]
copied = deepcopy([rows; reverse(rows)])
foreach(row -> row[1] += 1, copied)
println(sum(first, copied), " ", sum(first, rows), " ", copied[7] === copied[end-6])
