# Printing. `printed` gives the text that `print` writes of a value, and `repr` that of `show`.

print(parts...) = Core.print(Core.string(map(printed, parts)...))
println(parts...) = print(parts..., "\n")
show(x) = print(repr(x))

# What `@show` calls.
show_labelled(label, x) = (println(label, " = ", repr(x)); x)

# What `@info`, `@warn` and `@error` call.
log_parts(level, origin, most, parts...) =
    Core.log_record(level, origin, most, Core.string(map(printed, parts)...))

repr(x) = Core.string(printed(x))
repr(x::Union{Primitive,WideInteger,String,Symbol}) = Core.shown(x)

printed(A::Array) = Core.shown(A)
printed(v::Vector{Any}) = string("Any[", join((repr(x) for x in v), ", "), "]")
printed(A::Union{SubArray,ReshapedArray,PermutedDimsArray,Turned}) = printed(dense(A))
printed(v::RowVector) = string(v isa Adjoint ? "adjoint(" : "transpose(", parent(v), ")")

printed(r::OneTo) = string("Base.OneTo(", repr(last(r)), ")")

printed(t::Tuple) = parenthesized(map(repr, t))
printed(t::NamedTuple) =
    isempty(t) ? "NamedTuple()" :
    parenthesized(map((name, x) -> string(name, " = ", repr(x)), keys(t), values(t)))
parenthesized(texts) = string("(", listed(texts), length(texts) == 1 ? ",)" : ")")

printed(p::Pair) = string(side_of_pair(p.first), " => ", side_of_pair(p.second))
side_of_pair(x) = x isa Pair ? string("(", x, ")") : repr(x)
