# The types of code. Only macros and generators have values of them, but any signature may name them.

mutable struct Expr
    head::Symbol
    args::Vector{Any}
    Expr(parts...) = unsupported(
        "an `Expr` in the running program", "build code in a macro, or in a generated function")
end

struct QuoteNode
    value
end

struct LineNumberNode
    line::Int
    file
    LineNumberNode(line, file=nothing) = new(line, file)
end

struct GlobalRef
    mod
    name::Symbol
end
