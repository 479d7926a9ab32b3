function sieve(n::Int)
    is_prime = fill(true, n)
    is_prime[1] = false
    for p in 2:isqrt(n)
        is_prime[p] || continue
        for multiple in p*p:p:n
            is_prime[multiple] = false
        end
    end
    count, widest, previous = 0, 0, 2
    for k in 1:n
        if is_prime[k]
            count += 1
            widest = max(widest, k - previous)
            previous = k
        end
    end
    return count, widest
end

inputs() = (30_000_000,)
