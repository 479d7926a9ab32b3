# `try`, `catch`, `finally` and `rethrow`.
function fallback(v::Vector{Float64}, n::Int)
    x = try sqrt(v[2]) catch
        -1.0 end
    x
end

function keeps_earlier_writes(v::Vector{Float64}, n::Int)
    k = 0
    try
        for x in v
            k += 1
            log(x)
        end
    catch e
        e isa DomainError || rethrow()
        k = -k
    end
    k
end

function rethrows(v::Vector{Float64}, n::Int)
    try v[n + 2] catch e
        e isa DomainError ? 0.0 : rethrow(e) end
end

struct Bad <: Exception
    at::Int
end

function own_exception(v::Vector{Float64}, n::Int)
    try
        for i in eachindex(v)
            v[i] < 0 && throw(Bad(i))
        end
        0
    catch e
        e isa Bad ? e.at : -1
    end
end

function finally_on_each_exit(v::Vector{Float64}, n::Int)
    log = Int[]
    for i in 1:n
        try
            i == 2 && continue
            i == 4 && break
            push!(log, i)
        finally
            push!(log, -i)
        end
    end
    log
end

g(w, x) = try
    x > 2 && return 1
    error("no")
finally
    w[1] += 1
end

function finally_on_return(v::Vector{Float64}, n::Int)
    w = [0]
    r = try g(w, v[1]) catch e
        e isa ErrorException && e.msg == "no" ? 5 : 6 end
    (r, w)
end

function division(v::Vector{Float64}, n::Int)
    local y
    try
        y = 1 ÷ (n - 5)
    catch e
        y = e isa DivideError ? 7 : 8
    end
    y
end

down(x) = x > 0 ? 1 + down(x + 1) : 0

function stack_overflow(v::Vector{Float64}, n::Int)
    try down(v[1]) catch e
        e isa StackOverflowError ? -1 : -2 end
end

function nested(v::Vector{Float64}, n::Int)
    try
        try
            error("a")
        catch
            try
                v[99]
            catch
            end
            rethrow()
        end
    catch e
        e isa ErrorException
    end
end

#? fallback([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? fallback([2.0, 7, 1], 2)
#? keeps_earlier_writes([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? keeps_earlier_writes([2.0, 7, 1], 2)
#? rethrows([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? rethrows([2.0, 7, 1], 2)
#? own_exception([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? own_exception([2.0, 7, 1], 2)
#? finally_on_each_exit([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? finally_on_each_exit([2.0, 7, 1], 2)
#? finally_on_return([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? finally_on_return([2.0, 7, 1], 2)
#? division([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? division([2.0, 7, 1], 2)
#? stack_overflow([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? stack_overflow([2.0, 7, 1], 2)
#? nested([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? nested([2.0, 7, 1], 2)
