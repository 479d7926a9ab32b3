a, b = [1.0], [1.0]
d = IdDict(a => 1, b => 2)
push!(a, 2.0)
println(d[a], d[b], haskey(d, [1.0]), length(d))
table, key = deepcopy((d, a))
println(table[key], haskey(table, a))

mixed = IdDict()
mixed[1], mixed[1.0], mixed["a"], mixed[(a, 1)] = 1, 2, 3, 4
println(length(mixed), mixed[1.0], mixed["a"], mixed[(a, 1)], get(mixed, (b, 1), 0), pop!(mixed, 1))
println(IdDict(1 => 2), IdDict{Int,Int}(), sum(values(copy(d))))

seen = push!(Base.IdSet{Vector{Float64}}(), a, b, a)
println(length(seen), a in seen, [1.0] in seen, objectid(a) == objectid(a), objectid(b) == objectid(copy(b)))

# Every field changes, so only an address tells these apart.
mutable struct Node
    next::Union{Nothing,Node}
    weight::Float64
end
nodes = [Node(nothing, 1.0) for _ in 1:1000]
set = Set(nodes)
for node in nodes
    node.weight += 1
    node.next = nodes[1]
end
copies, copied_set = deepcopy((nodes, set))
println((count(in(set), nodes), count(in(copied_set), copies), count(in(set), copies)))

struct Graph; root::Node; all::Vector{Node}; end
root = Node(nothing, 0.0)
root.next = Node(root, 1.0)
graph = deepcopy(Graph(root, [root, root.next]))
println(graph.root === graph.all[1], graph.root.next === graph.all[2], graph.root === root)

mutable struct Link
    value::Int
    next::Link
    Link(value) = new(value)
end
head = Link(1)
head.next = Link(2)
twin = deepcopy(head)
println(twin.next.value, isdefined(twin.next, :next), twin.next === head.next)

# These hold nothing that takes room at run time.
mutable struct Named; name::String; end
mutable struct Holder; content; end
left, right = Named("x"), Named("x")
println(left === right, left == left, left in [right], length(Set([left, right, left])))
for k in 1:parse(Int, "2")
    holder = Holder(k == 1 ? (1, 2) : ())
    twins = deepcopy((holder, holder))
    println(twins[1] === twins[2], vcat(holder.content, (1.5, 2))[1])
end
