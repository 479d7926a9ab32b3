function totients(n::Int)
    phi = collect(1:n)
    for p in 2:n
        phi[p] == p || continue
        for k in p:p:n
            phi[k] -= phi[k] ÷ p
        end
    end
    return sum(phi)
end

inputs() = (5_000_000,)
