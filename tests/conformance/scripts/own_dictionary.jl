struct Counts <: AbstractDict{Int,Int}
    table::Dict{Int,Int}
end
Base.iterate(c::Counts, state...) = iterate(c.table, state...)
Base.length(c::Counts) = length(c.table)
Base.get(c::Counts, key, default) = get(c.table, key, default)
Base.setindex!(c::Counts, value, key) = (c.table[key] = value; c)
Base.delete!(c::Counts, key) = (delete!(c.table, key); c)

c = Counts(Dict(1 => 2))
println(c[1], haskey(c, 2), get!(c, 3, 4), sum(values(c)), c == Dict(1 => 2, 3 => 4), (1 => 2) in c)
println(filter!(pair -> pair[1] == 1, c), merge(c, Dict(1 => 5)), copy(c), keys(c))
try c[7] catch e; println(e isa KeyError) end

d = Dict(1 => NaN)
println(d == d, isequal(d, d), findfirst(isnan, d), empty(d, Int))
println(merge(+, Dict(1 => 2), Dict(1 => 3)), mergewith(+)(Dict(1 => 1), Dict(1 => 2)))
map!(x -> 1, values(d))
println(d, rand(values(d)))

struct Record; id::Int; name::String; end
record = Record(1, "x")
fields = Dict(name => getfield(record, name) for name in fieldnames(Record))
println(typeof(fields), fields[:id], fields[:name], eltype(Set((1, 2.5))))
println(get!(c, 8, 2.0), typeof(IdDict(1 => 1, 2 => 2.5)))
