# An import does not reach a helper either.
using Base: fold_tuple

total(a::Int, b::Int) = fold_tuple(+, 0, (a, b)) #! UndefVarError
