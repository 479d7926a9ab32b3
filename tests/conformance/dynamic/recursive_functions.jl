# Recursion to a depth that depends on values.
fib(k) = k < 2 ? k : fib(k - 1) + fib(k - 2)

function fibonacci(v::Vector{Float64}, n::Int)
    fib(4n + 3)
end

even(k) = k == 0 || odd(k - 1)
odd(k) = k != 0 && even(k - 1)

function mutual(v::Vector{Float64}, n::Int)
    even(round(Int, abs(v[1]) * 1001))
end

down(x) = x > 0 ? 1 + down(x + 1) : 0

function endless(v::Vector{Float64}, n::Int)
    down(v[1])
end

function msort(a)
    length(a) <= 1 && return a
    m = length(a) ÷ 2
    l, r = msort(a[1:m]), msort(a[m+1:end])
    o = eltype(a)[]
    while !isempty(l) && !isempty(r)
        push!(o, l[1] <= r[1] ? popfirst!(l) : popfirst!(r))
    end
    vcat(o, l, r)
end

function merge_sort(v::Vector{Float64}, n::Int)
    msort(copy(v))
end

qs(a) = isempty(a) ? a : [qs(filter(<(a[1]), a[2:end])); a[1]; qs(filter(>=(a[1]), a[2:end]))]

function quick_sort(v::Vector{Float64}, n::Int)
    qs(v)
end

#? fibonacci([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? fibonacci([2.0, 7, 1], 2)
#? mutual([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? mutual([2.0, 7, 1], 2)
#? endless([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? endless([2.0, 7, 1], 2)
#? merge_sort([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? merge_sort([2.0, 7, 1], 2)
#? quick_sort([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? quick_sort([2.0, 7, 1], 2)
