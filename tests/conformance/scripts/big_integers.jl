# BigInt: literals, division, bits, digits, arrays, ranges and fractions.

function fibonacci(n::Int)
    known = Vector{BigInt}(undef, n)
    known[1] = known[2] = 1
    for k in 3:n
        known[k] = known[k-1] + known[k-2]
    end
    return known[end]
end

function failure(f)
    try
        f()
    catch e
        return e isa InexactError ? 1 : e isa DomainError ? 2 : e isa DivideError ? 3 : 4
    end
    return 0
end

x = fibonacci(200)
y = -big"98765432109876543210" * 7
println(x, " ", 123456789012345678901234567890123456789012 - y, " ", 2^big(70))
println(x ÷ y, " ", x % y, " ", mod(x, y), " ", fld(x, y), " ", gcd(x, fibonacci(150)))
println(factorial(big(30)), " ", binomial(big(100), 40), " ", isqrt(x), " ", powermod(3, x, -y))
println(y >> 9, " ", x << 70, " ", y & x, " ", ~y, " ", count_ones(x), " ", y % Int)
println(ndigits(x), " ", sum(digits(x)), " ", string(y; base=16), " ", parse(BigInt, "-0x1f"))
println(Float64(x), " ", BigInt(1e30), " ", (x > y, y < 5, x == Float64(x), Int128(y) == y))
println(hash(big(2)^80) == hash(2.0^80), " ", hash(big(3)^70) == hash(Int128(3)^70))
println(sum(big(1):big(10)^20), " ", prod(big(1):25), " ", length(big(0):10^18:big(10)^40))
harmonic = sum(big(1) // k for k in 1:60)
println(harmonic, " ", harmonic < 4.68, " ", Float64(big(10)^400 // (3 * big(10)^399 + 1)))
println(map(failure, (() -> Int(x), () -> x^(ndigits(y) - 30), () -> x ÷ (y - y))))
