function countdown(start::Int, step::Int)
    calls = 0
    total = n -> (calls += 1; n <= 0 ? 0 : n + total(n - step))
    return total(start), calls
end

function each_its_own(count::Int)
    results = Int[]
    for k in 1:count
        power = function (n)
            n == 0 ? 1 : k * power(n - 1)
        end
        push!(results, power(3))
    end
    return results
end

#? countdown(10, 3)
#? countdown(0, 1)
#? each_its_own(4)
