# Reductions, scans and broadcasts call their functions as often as Julia's, and see its writes.
function calls(use)
    count = Ref(0)
    use(x -> (count[] += 1; x))
    return count[]
end

counts(A::Matrix{Float64}) = map(calls, (f -> sum(f, A; dims=1), f -> maximum(f, A; dims=2),
    f -> findmax(f, A; dims=1), f -> accumulate((a, b) -> f(a + b), vec(A); init=0.0),
    f -> allequal(f, A), f -> replace(x -> f(x) + 1, A; count=2),
    f -> searchsorted(sort(vec(A)), 3.0; by=f)))

from_zero(A::Matrix{Float64}, low::Int) = sum(x -> sqrt(x - low), A; dims=1)
signs(A::Matrix{Float64}) = (1 ./ sum(A; dims=1), 1 ./ sum!(zeros(2), A), 1 ./ cumsum(A; dims=2))
sum_over_itself(A::Matrix{Float64}) = (B = copy(A); sum!(view(B, :, 1), B); B)
scan_over_itself(A::Matrix{Float64}) = (B = copy(A); cumsum!(view(B, 2:6), view(B, 1:5)); B)
past_the_rank(A::Matrix{Float64}) = accumulate(+, A; dims=3, init=5.0)
wider_products(A::Matrix{UInt8}) = accumulate!(*, zeros(Int, size(A)), A; dims=2)
counted_scale(v::Vector{Float64}) = (r = Ref(1.0); (x -> (r[] += 1; x)).(v) .* r)

#? counts([4.0 1 2; 3 5 1])
#? from_zero([4.0 1 2; 3 5 1], 0)
#? from_zero([4.0 1 2; 3 5 1], 1)
#? signs(fill(-0.0, 2, 1))
#? sum_over_itself([4.0 1 2; 3 5 1])
#? scan_over_itself([4.0 1 2; 3 5 1])
#? past_the_rank([4.0 1 2; 3 5 1])
#? wider_products(UInt8[200 90; 180 250])
#? counted_scale([1.0, 2.0, 3.0])
