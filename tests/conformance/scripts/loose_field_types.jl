mutable struct Model
    weights::Vector
    table::Dict
    Model() = new()
end
model = Model()
model.weights, model.table = zeros(2), Dict(1 => 1.0)
model.weights[1], model.table[2] = 2.0, 3.0
println(model.weights, model.table[2])

mutable struct Term; value::Float64; parts::Array{Term}; end
added(a, b) = Term(a.value + b.value, [a, b])
println(reduce(added, [Term(x, Term[]) for x in [1.0, 2.0, 3.0]]).value)

# The label's layout changes after the link's has taken it in.
mutable struct Entry; next::Union{Entry,Nothing}; key::Int; label::String; end
mutable struct Chain; first::Union{Entry,Nothing}; end
second(::Entry, entry::Entry) = entry
function add!(chain, key, label)
    last, entry = nothing, chain.first
    while entry !== nothing
        key > entry.key || return entry.label = label
        last, entry = entry, entry.next
    end
    last === nothing && return chain.first = Entry(nothing, key, label)
    last.next = Entry(nothing, key, label)
    second(last, last.next)
end
chain = Chain(nothing)
for i in 1:3
    add!(chain, i, string(i))
end
println(chain.first.next.label)

flattened(x) = x isa AbstractArray ? reduce(vcat, map(flattened, x); init=[]) : [x]
println(flattened([1, [2, [3, 4]], [[5]]]))

abstract type Suit end
for k in 1:9
    @eval struct $(Symbol(:Suit, k)) <: Suit end
end
suits = [Suit1(), Suit2(), Suit3(), Suit4(), Suit5(), Suit6(), Suit7(), Suit8(), Suit9()]
println(count(a == b for a in suits, b in suits))
