# With one coefficient, nothing is multiplied by the point.
at_complex(z::ComplexF64, c::Int) = evalpoly(z, [c])
at_float(x::Float64, c::Int32) = evalpoly(x, [c])
with_two(x::Float64, c::Int) = evalpoly(x, [c, 3])

#? at_complex(0.5 + 2.0im, 7)
#? at_float(0.5, Int32(7))
#? with_two(0.5, 7)
