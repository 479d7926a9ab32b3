# Without `esc`, the argument names a global.
macro square(x)
    return :($x * $x)
end

area(side::Float64) = @square side #! `side` is unknown
