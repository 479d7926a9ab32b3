# Every name that Random exports in Julia 1.12. One without a definition is "not supported".

export AbstractRNG, MersenneTwister, RandomDevice, TaskLocalRNG, Xoshiro, bitrand, rand!,
    randcycle, randcycle!, randexp, randexp!, randn!, randperm, randperm!, randstring,
    randsubseq, randsubseq!, shuffle, shuffle!

public Sampler, SamplerTrivial, SamplerType

# These are the same generator under Julia's two names, so neither gives Julia's stream.

mutable struct Xoshiro <: AbstractRNG
    counter::UInt64
    Xoshiro(seed=nothing) = new(seeded_counter(seed))
end

mutable struct MersenneTwister <: AbstractRNG
    counter::UInt64
    MersenneTwister(seed=nothing) = new(seeded_counter(seed))
end

const OwnGenerator = Union{Xoshiro,MersenneTwister}
Base.counter(rng::OwnGenerator) = rng.counter
Base.set_counter!(rng::OwnGenerator, value::UInt64) = (rng.counter = value)
Base.copy(rng::Union{TaskLocalRNG,OwnGenerator}) =
    copy!(rng isa MersenneTwister ? MersenneTwister(0) : Xoshiro(0), rng)
Base.copy!(rng::AbstractRNG, source::AbstractRNG) = (set_counter!(rng, counter(source)); rng)
Base.:(==)(a::OwnGenerator, b::OwnGenerator) = a isa typeof(b) && a.counter == b.counter

# A stream that starts anew at every call, and that no seed reaches. Each replica has its own part.
struct RandomDevice <: AbstractRNG end
Base.counter(::RandomDevice) = Core.load(Core.entropy()) + replica_offset()
Base.set_counter!(::RandomDevice, value::UInt64) =
    Core.store!(Core.entropy(), value - replica_offset())
replica_offset() = scramble(Core.replica_index() % UInt64)
seed!(rng::RandomDevice, seed=nothing) = seed === nothing ? rng : no_method(seed!, rng, seed)

default_rng() = TaskLocalRNG()
const GLOBAL_RNG = TaskLocalRNG()

# Hashed, so that neighbouring seeds start far apart.
seeded_counter(seed::Integer) = more_bits(seed % UInt64)
seeded_counter(::Nothing) = rand(RandomDevice(), UInt64)
seeded_counter(seed::Union{AbstractVector{<:Integer},String}) = more_bits(hash(seed))
seed!(rng::AbstractRNG, seed=nothing) = (set_counter!(rng, seeded_counter(seed)); rng)
seed!(seed::Union{Integer,AbstractVector,String,Nothing}=nothing) = seed!(default_rng(), seed)

randexp(arguments...) = draw_sized(exponential_sample, arguments...)
bitrand(sizes...) = bitrand(default_rng(), sizes...)
bitrand(rng::AbstractRNG, sizes...) = rand(rng, Bool, sizes...)

rand!(A::AbstractArray, source...) = rand!(default_rng(), A, source...)
randn!(A::AbstractArray) = randn!(default_rng(), A)
randexp!(A::AbstractArray) = randexp!(default_rng(), A)
rand!(rng::AbstractRNG, A::AbstractArray, source=eltype(A)) = copyto!(A, rand(rng, source, size(A)))
randn!(rng::AbstractRNG, A::AbstractArray) = copyto!(A, randn(rng, eltype(A), size(A)))
randexp!(rng::AbstractRNG, A::AbstractArray) = copyto!(A, randexp(rng, eltype(A), size(A)))

# Selections.

randsubseq(A::AbstractArray, p::Real) = randsubseq(default_rng(), A, p)
randsubseq!(v::Vector, A::AbstractArray, p::Real) = randsubseq!(default_rng(), v, A, p)
randsubseq!(rng::AbstractRNG, v::Vector, A::AbstractArray, p::Real) =
    keep_only!(v, randsubseq(rng, A, p))

function randsubseq(rng::AbstractRNG, A::AbstractArray, p::Real)
    0 <= p <= 1 || argument_error("a probability lies from 0 to 1, unlike ", p)
    return vec(A)[rand(rng, length(A)) .< p]
end

randstring(arguments...) = randstring(default_rng(), arguments...)
randstring(rng::AbstractRNG, count::Integer=8) =
    randstring(rng, ['0':'9'; 'A':'Z'; 'a':'z'], count)
randstring(rng::AbstractRNG, letters, count::Integer=8) = join(Char.(rand(rng, letters, count)))

# Permutations. The keys are distinct, since the hash is one-to-one.

randperm(n::Integer) = randperm(default_rng(), n)
randcycle(n::Integer) = randcycle(default_rng(), n)
shuffle(A::AbstractArray) = shuffle(default_rng(), A)
randperm!(A::AbstractArray) = randperm!(default_rng(), A)
randcycle!(A::AbstractArray) = randcycle!(default_rng(), A)
shuffle!(A::AbstractArray) = shuffle!(default_rng(), A)

randperm(rng::AbstractRNG, n::T) where {T<:Integer} =
    map(k -> k % T, Core.sort_permutation(rand(rng, Int, n), 0))

function randcycle(rng::AbstractRNG, n::Integer)
    order = randperm(rng, n)
    cycle = similar(order)
    cycle[order] = tabulate(k -> at(order, ifelse(k == n, 1, k + 1)), size(order))
    return cycle
end

shuffle(rng::AbstractRNG, A::AbstractArray) =
    copy_with(reshape(map(k -> nth(A, k), randperm(rng, length(A))), size(A)), A)
randperm!(rng::AbstractRNG, A::AbstractArray) = copyto!(A, randperm(rng, length(A)))
randcycle!(rng::AbstractRNG, A::AbstractArray) = copyto!(A, randcycle(rng, length(A)))
shuffle!(rng::AbstractRNG, A::AbstractArray) = copyto!(A, shuffle(rng, A))
