# `@simd` leaves an inner loop its order, in which each small term is lost.
function row_totals(A)
    totals = zeros(size(A, 2))
    @simd for j in axes(A, 2)
        total = 0.0
        for i in axes(A, 1)
            total += A[i, j]
        end
        totals[j] = total
    end
    return totals
end

println(row_totals([i == 1 ? 1e16 : 1.0 for i in 1:200, j in 1:2]))
