# Code that a macro has taken apart and rebuilt is still blamed on its own line.
rebuilt(x) = x isa Expr ? Expr(x.head, map(rebuilt, x.args)...) : x
macro same(code)
    return esc(rebuilt(code))
end

@same function shifted(v::Vector{Float64})
    w = 2v
    return w + 1 #! MethodError
end
