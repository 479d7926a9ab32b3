# A macro sees a write that was made through another name.
const OPS = [:+]
const SAME = OPS
push!(SAME, :*)
macro each_op(a, b)
    return Expr(:tuple, (:($op($a, $b)) for op in OPS)...)
end
println(@each_op 3 4)
