# Functions of arrays and of collections.

using Statistics, Random, FFTW, StaticArrays, XLA
using Base.Iterators: cycle, drop, dropwhile, flatmap, flatten, partition, product, repeated, rest,
    take, takewhile, countfrom

const VECTORS = ([0, 0, 0, 0], [1, 1, 1, 1], [1, 0, -1, 2], [0, 2, 0, -1])
const MATRICES = ([1 0; 0 1], [0 0; 0 0], [2 0; 0 -1], [1 2; 0 3], [1 2; 2 4])
const SPREAD = ([1, 0, -1, 2], [0, 2, 0, -1], [1, 1, 1, 3])
# Only its largest and its least elements are tied.
const TIED = ([2, 0, 2, 0],)
const DISTINCT = ([1, 0, -1, 2], [0, -2, 3, 1])

# Moving elements.

#? getindex view selectdim first last only get parent vec reshape dropdims insertdims by A -> (
#+ getindex(A, [2, 2], :), view(A, :, 1), selectdim(A, 1, 2), first(A), last(A, 2), only(A[1:1]),
#+ get(A, 9, A[2]), parent(A'), vec(A), reshape(A, 1, :), dropdims(A[:, 1:1]; dims=2),
#+ insertdims(A; dims=1)) at MATRICES
#? collect deepcopy Matrix Vector permutedims PermutedDimsArray reverse circshift rot180 rotl90
#+ rotr90 repeat by A -> (collect(A), deepcopy(A), Matrix(A'), Vector(A[:, 1]), permutedims(A),
#+ PermutedDimsArray(A, (2, 1)), reverse(A; dims=1), circshift(A, (1, 0)), rot180(A), rotl90(A),
#+ rotr90(A), repeat(A, 2)) at MATRICES
#? vcat hcat hvcat cat stack eachcol eachrow eachslice mapslices fill diff by A -> (vcat(A, A),
#+ hcat(A, A), hvcat((2, 2), A[1], 0, A[2], A[3]), cat(A, A; dims=3), stack(eachrow(A)),
#+ map(prod, eachcol(A)), map(sum, eachslice(A; dims=1)), mapslices(cumsum, A; dims=1),
#+ fill(A[1], 2), diff(A; dims=1)) at MATRICES
#? setindex! fill! copy! copyto! reverse! circshift! permute! invpermute! permutedims! conj! by
#+ v -> (setindex!(copy(v), v[1]^2, 2), fill!(copy(v), v[3]), copy!(zero(v), v),
#+ copyto!(copy(v), v[3:4]), reverse!(copy(v)), circshift!(zero(v), v, 1),
#+ permute!(copy(v), [2, 3, 1, 4]), invpermute!(copy(v), [2, 3, 1, 4]),
#+ permutedims!(zeros(2, 2), reshape(v, 2, 2), (2, 1)), conj!(copy(v))) at VECTORS
#? replace replace! by v -> (replace(v, 9 => 1), replace!(abs2, copy(v))) at VECTORS
#? shuffle shuffle! by v -> (sum(abs2, shuffle(v)), sum(shuffle!(copy(v)))) at VECTORS

# Functions as arguments.

#? map map! broadcast broadcast! foreach ntuple filter by v -> (map(*, v, v), map!(sin, zero(v), v),
#+ broadcast(*, v, v'), broadcast!(cos, zero(v), v), ntuple(k -> v[k]^k, 3),
#+ (w = zero(v); foreach(k -> w[k] = v[k]^2, 1:4); w), filter(x -> x isa Float64, (v[1], 1))) at VECTORS
#? reduce foldl foldr mapreduce mapfoldl mapfoldr by v -> (reduce(*, v), foldl(*, v), foldr(-, v),
#+ mapreduce(cos, *, v), mapfoldl(sin, -, v), mapfoldr(sin, *, v)) at VECTORS
#? sum sum! prod prod! by A -> (sum(A), sum(abs2, A; dims=1), sum!(zeros(2), A), prod(A),
#+ prod(A; dims=2), prod!(zeros(1, 2), A)) at MATRICES
#? cumsum cumsum! cumprod cumprod! accumulate accumulate! by v -> (cumsum(v), cumsum!(zero(v), v),
#+ cumprod(v), cumprod!(zero(v), v), accumulate(*, v), accumulate!(-, zero(v), v)) at VECTORS
#? |> ∘ splat Returns tuple Ref Pair => something merge values pairs getfield getproperty setfield!
#+ setproperty! typeassert iterate by v -> (v[1] |> sin, (sin ∘ cos)(v[2]), splat(*)((v[1], v[2])),
#+ Returns(v[3])(), tuple(v[4]), Pair(v[1], 1).first, (1 => v[2]).second, something(nothing, v[1]),
#+ values(merge((a=v[1],), (b=v[2],))), sum(last, pairs(v)), getfield((v[3],), 1),
#+ getproperty((a=v[4],), :a), setfield!(Ref(0.0), :x, v[1]), setproperty!(Ref(0.0), :x, v[2]),
#+ typeassert(v[3], Float64), iterate(v)[1]) at VECTORS

#? zip enumerate take drop rest takewhile dropwhile cycle repeated countfrom by v -> (
#+ sum(prod, zip(v, v)), sum(prod, enumerate(v)), sum(take(v, 2)), sum(drop(v, 1)), sum(rest(v, 2)),
#+ sum(takewhile(<(9), v)), sum(dropwhile(>(9), v)), sum(take(cycle(v), 6)), sum(repeated(v[1], 3)),
#+ sum(take(countfrom(v[1], v[2]), 3))) at VECTORS
#? product flatten flatmap partition by v -> (sum(prod, product(v, v)), sum(flatten((v, v))),
#+ sum(flatmap(x -> (x, x^2), v)), sum(prod, partition(v, 2))) at VECTORS
#? range LinRange StepRangeLen by (a, b) -> (range(a, b; length=4), range(a; step=b, length=3),
#+ LinRange(a, b, 3), StepRangeLen(a, b, 3)) at ((0, 0), (0, 1), (1, 1), (1, 0), (-1, 0.5))
#? step by (a, b) -> step(range(a, b; length=3)) at ((0, 0), (0, 1), (1, 1))
#? logrange by (a, b) -> logrange(a, b, 4) at ((1, 1), (1, 8), (2, 0.5))

# Order. The first of equal elements counts as the largest, and as the least.

#? maximum maximum! findmax findmax! by v -> (maximum(v), maximum(v; dims=1), maximum!([0.0], v),
#+ findmax(v)[1], findmax!([0.0], [1], v)[1]) at (TIED..., DISTINCT...)
#+ as v -> (v[1], v[1:1], v[1:1], v[1], v[1:1])
#? minimum minimum! findmin findmin! by v -> (minimum(v), minimum(v; dims=1), minimum!([0.0], v),
#+ findmin(v)[1], findmin!([0.0], [1], v)[1]) at (TIED..., DISTINCT...)
#+ as v -> (v[2], v[2:2], v[2:2], v[2], v[2:2])
#? extrema at (TIED..., DISTINCT...) as v -> (v[2], v[1])
#? extrema! by v -> extrema!([(0.0, 0.0)], v)[1] at DISTINCT
#? sort sort! by v -> F(copy(v)) at (TIED..., DISTINCT...) as v -> v[[2, 4, 1, 3]]
#? partialsort partialsort! by v -> F(copy(v), 2) at (TIED..., DISTINCT...) as v -> v[4]
#? sortslices by A -> sortslices(A; dims=1) at ([1 0; 0 1], [0 2; 1 2])
#? clamp! by v -> clamp!(copy(v), 0, 2) at TIED as v -> v
#? median median! by v -> F(copy(v)) at (TIED..., DISTINCT...) as v -> (v[4] + v[1]) / 2
#? quantile quantile! by v -> (quantile(v, [0, 1 / 3, 0.5, 1]), quantile!(copy(v), 0.25)) at DISTINCT

#? mean mean! middle var varm cov by A -> (mean(A), mean(abs2, A; dims=1), mean!(zeros(2), A),
#+ middle(A[1], A[2]), var(A), var(A; dims=2), varm(A, A[1]), cov(A), cov(A[:, 1], A[:, 2])) at MATRICES
#? std stdm by v -> (std(v), stdm(v, 0.5)) at SPREAD
#? std at VECTORS as v -> 0
#? cor by v -> (cor(v, [1, 0, 0, 3]), cor(v, v), cor([v [1, 0, 0, 3]])) at SPREAD
#? cor by v -> cor(v, [1, 0, -1, 2]) at SPREAD

#? fft ifft bfft fft! ifft! bfft! by v -> (fft(v), ifft(v), bfft(v), fft!(complex(v)),
#+ ifft!(complex(v)), bfft!(complex(v))) at VECTORS
#? rfft irfft brfft by v -> (rfft(v), rfft(v[1:3]), irfft(complex.(v, reverse(v)), 6),
#+ brfft(complex.(v, reverse(v)), 7)) at VECTORS
#? plan_fft plan_fft! plan_ifft plan_ifft! plan_bfft plan_rfft plan_irfft by v -> (plan_fft(v) \ v,
#+ plan_fft!(v) * complex(v), plan_ifft(v) * v, plan_ifft!(v) * complex(v), plan_bfft(v) * v,
#+ plan_rfft(v) * v, plan_irfft(v, 6) * complex(v)) at VECTORS
#? fftshift ifftshift fftshift! ifftshift! fftfreq rfftfreq by v -> (fftshift(v), ifftshift(v),
#+ fftshift!(zero(v), v), ifftshift!(zero(v), v), fftfreq(4, v[1]), rfftfreq(4, v[2])) at VECTORS

#? SVector SMatrix SArray MVector MMatrix MArray SizedVector SizedMatrix SizedArray SA SA_F64
#+ sacollect by v -> (SVector{4}(v), SMatrix{2,2}(v) * SVector(v[1], v[2]), SArray{Tuple{4}}(v),
#+ MVector{4}(v), MMatrix{2,2}(v), MArray{Tuple{4}}(v), SizedVector{4}(v),
#+ SizedMatrix{2,2}(reshape(v, 2, 2)), SizedArray{Tuple{4}}(v), SA[v[1], 1], SA_F64[v[2]],
#+ sacollect(SVector{4}, x^2 for x in v)) at VECTORS
#? push pushfirst pop popfirst insert deleteat setindex by v -> (s = SVector{4}(v); (push(s, v[1]),
#+ pushfirst(s, v[2]), pop(s), popfirst(s), insert(s, 2, v[3]), deleteat(s, 2),
#+ setindex(s, v[4], 1))) at VECTORS
#? XRTArray HloDot DimNums HloMap HloReduce HloReduceWindow HloConv GenericHloOp by A -> (
#+ XRTArray{Float64,(2, 2)}(A), HloDot(DimNums((1,), (0,), (), ()))(A, A), HloMap(*)(A, A),
#+ HloReduce(*, (0,))(A, 1), HloReduceWindow(+, (2, 1), (1, 1))(A),
#+ HloConv((1,), ((1, 0),))(reshape(A, 4, 1, 1), reshape(A, 2, 1, 2)),
#+ GenericHloOp{:multiply}(Float64, (2, 2))(A, A)) at MATRICES
#? HloBroadcast HloReshape HloTranspose HloRev HloSlice HloDynamicSlice HloConcatenate
#+ cross_replica_sum by A -> (HloBroadcast((0, 2), (2, 3, 2))(A), HloReshape((4,))(A),
#+ HloTranspose((1, 0))(A), HloRev((0,))(A), HloSlice((0:1, 1:1))(A),
#+ HloDynamicSlice((1, 2))(A, 1, 0), HloConcatenate(0)(A, A), cross_replica_sum(A)) at MATRICES

# Sizes, positions, counts and tests.
#- size length ndims axes stride strides eachindex firstindex lastindex keys haskey parentindices
#- checkbounds checkindex isassigned isempty all all! any any! count count! allequal allunique argmax
#- argmin findall findfirst findlast findnext findprev indexin insorted issorted searchsorted
#- searchsortedfirst searchsortedlast sortperm sortperm! partialsortperm partialsortperm! invperm
#- isperm in ∈ ∉ ∋ ∌ issubset issetequal isdisjoint ⊆ ⊇ ⊈ ⊉ ⊊ ⊋ CartesianIndex CartesianIndices
#- LinearIndices UnitRange StepRange : Size SOneTo HloIota replica_count replica_index

# Arrays that hold nothing of their arguments.
#- zeros ones trues falses similar empty BitArray BitMatrix BitVector rand rand! randn randn! randexp
#- randexp! randperm randperm! randcycle randcycle! bitrand infeed outfeed eachbatch

# The size of the result jumps at a tie.
#- unique union intersect setdiff ∩ ∪

# Vectors that change their length, and dictionaries.
#? push! pushfirst! append! prepend! insert! sizehint! by v -> (w = sizehint!(v .^ 2, 9);
#+ push!(w, v[1]); pushfirst!(w, v[2]); append!(w, v); prepend!(w, v); insert!(w, 2, v[3])) at VECTORS
#? pop! popfirst! popat! deleteat! splice! resize! keepat! filter! empty! by v -> (w = [v; v; v] .^ 3;
#+ (pop!(w), popfirst!(w), popat!(w, 2), splice!(w, 2), sum(empty!(copy(v))),
#+ filter!(isfinite, keepat!(resize!(deleteat!(w, 1), 5), 2:4)))) at VECTORS
#? Dict get! delete! merge! mergewith mergewith! by v -> (d = Dict(1 => v[1], 2 => v[2]);
#+ get!(d, 3, v[3]); merge!(delete!(d, 2), Dict(4 => v[4])); mergewith!(*, d, mergewith(+, d, d));
#+ (d[1], d[3], d[4])) at VECTORS
#- AbstractDict AbstractSet Set getkey hash unique! union! intersect! setdiff! symdiff symdiff!

#- AbstractMatrix AbstractVector AbstractVecOrMat AbstractRange AbstractUnitRange OrdinalRange
#- DenseMatrix DenseVector StridedArray StridedMatrix StridedVecOrMat StridedVector VecOrMat SubArray
#- Slices Colon Dims IndexStyle IndexLinear IndexCartesian InsertionSort MergeSort QuickSort undef
#- UndefInitializer AbstractRNG MersenneTwister Xoshiro TaskLocalRNG RandomDevice StaticArray
#- StaticVecOrMat StaticVector FieldArray FieldMatrix FieldVector SA_F32 similar_type HloOp XRTMatrix
#- XRTVector StaticMatrix
