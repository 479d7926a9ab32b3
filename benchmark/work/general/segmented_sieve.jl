function segmented_sieve(limit::Int)
    width = isqrt(limit) + 1
    small = [p for p in 2:width if all(p % d != 0 for d in 2:isqrt(p))]
    twins, previous = 0, 2
    for low in 2:width:limit
        high = min(low + width - 1, limit)
        is_prime = fill(true, high - low + 1)
        for p in small, multiple in max(p * p, cld(low, p) * p):p:high
            is_prime[multiple-low+1] = false
        end
        for k in findall(is_prime)
            twins += low + k - 1 - previous == 2
            previous = low + k - 1
        end
    end
    return twins
end

inputs() = (40_000_000,)
