# What a macro throws is blamed on its use.
macro unroll(loop)
    Meta.isexpr(loop, :for) || throw(ArgumentError("`@unroll` needs a `for` loop"))
    return esc(loop)
end

halved(n::Int) = @unroll while n > 1 n ÷= 2 end #! ArgumentError: `@unroll` needs a `for` loop
