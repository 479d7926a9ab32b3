# Int128 and UInt128, which reach Rust as their two halves.
joined(high::Int, low::UInt64) = Int128(high) << 64 | low
halves(x) = [(x >>> 64) % UInt64, x % UInt64]

function arithmetic(a::Int, b::UInt64, c::Int, d::UInt64)
    x, y = joined(a, b), joined(c, d)
    return vcat(halves(x + y), halves(x * y - 100000000000000000000), halves(x ÷ y), halves(mod(x, y)))
end

function bits_and_floats(a::Int, b::UInt64, count::Int)
    x = joined(a, b)
    return halves(x >> count), leading_zeros(x), Float64(x), x < 1e30, halves(trunc(Int128, 0.25x))
end

narrowed(a::Int, b::Int) = Int(widemul(a, b))

#? arithmetic(123456789012345, 0xfedcba9876543210, 0, 0x80000000ffffffff)
#? arithmetic(-77777777777, 0x0000000000000001, 5, 0xffffffffffffffff)
#? arithmetic(typemax(Int), typemax(UInt64), -1, 0xfffffffffffffff9)
#? arithmetic(typemin(Int), UInt64(0), -1, typemax(UInt64))
#? arithmetic(1, UInt64(1), 0, UInt64(0))
#? bits_and_floats(-123456789012, 0x0123456789abcdef, 70)
#? bits_and_floats(1 << 53, UInt64(1), -3)
#? bits_and_floats(0, UInt64(9), 200)
#? narrowed(-(1 << 31), 1 << 32)
#? narrowed(1 << 31, 1 << 32)
