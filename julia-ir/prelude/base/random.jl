# Random numbers. A generator is a counter, and each draw is a hash of it (SplitMix64), so the
# elements of an array are independent of each other and fuse with whatever reads them.

abstract type AbstractRNG end

# The default generator, whose state is kept between calls.
struct TaskLocalRNG <: AbstractRNG end

counter(::TaskLocalRNG) = Core.load(Core.random_state())
set_counter!(::TaskLocalRNG, value::UInt64) = Core.store!(Core.random_state(), value)

function scramble(word::UInt64)
    a = Core.xor(word, Core.shift_right_logical(word, 0x000000000000001e)) * 0xbf58476d1ce4e5b9
    b = Core.xor(a, Core.shift_right_logical(a, 0x000000000000001b)) * 0x94d049bb133111eb
    return Core.xor(b, Core.shift_right_logical(b, 0x000000000000001f))
end

counter_after(start::UInt64, steps::Int) = start + Core.convert(UInt64, steps) * 0x9e3779b97f4a7c15

# Takes `count` steps, and returns the counter from before them.
function reserve_draws!(rng, count::Int)
    start = counter(rng)
    set_counter!(rng, counter_after(start, count))
    return start
end

# `sample` makes a value from 64 random bits.
draw_one(sample, rng) = sample(scramble(counter_after(reserve_draws!(rng, 1), 1)))

function draw_array(sample, rng, given::Tuple)
    sizes = checked_sizes(given)
    start = reserve_draws!(rng, product_of(sizes))
    return tabulate((i...) -> sample(scramble(counter_after(start, to_linear(sizes, i)))), sizes)
end

# Bits for a value that needs a second draw.
more_bits(bits::UInt64) = scramble(Core.xor(bits, 0xd1b54a32d192ed03))
top_bits(bits::UInt64, count::Int) =
    Core.shift_right_logical(bits, Core.convert(UInt64, 64 - count))

# The distributions.

uniform_sample(::Type{T}, bits) where {T<:BitInteger} = Core.convert(T, bits)
uniform_sample(::Type{Bool}, bits) = Core.convert(Int, bits) < 0
uniform_sample(::Type{Complex{T}}, bits) where {T} =
    Complex(uniform_sample(T, bits), uniform_sample(T, more_bits(bits)))
uniform_sample(::Type{T}, bits) where {T<:Tuple} = ntuple(
    k -> uniform_sample(fieldtype(T, k), scramble(counter_after(bits, k))), fieldcount(T))

function uniform_sample(::Type{T}, bits) where {T<:HardwareFloat}
    whole = Core.convert(T === Float64 ? Int64 : Int32, top_bits(bits, precision(T)))
    return Core.convert(T, whole) * power_of_two(T, -precision(T))
end

uniform_sample(items::Union{AbstractArray,Tuple}, bits) =
    nth(items, Core.convert(Int, high_product(bits, Core.convert(UInt64, length(items)))) + 1)

# Such a range may have more elements than an `Int` can count.
function uniform_sample(r::AbstractUnitRange{T}, bits) where {T<:Union{Int64,UInt64}}
    count = (last(r) - first(r) + one(T)) % UInt64
    return first(r) + ifelse(iszero(count), bits, high_product(bits, count)) % T
end

# The upper half of the 128-bit product.
function high_product(x::UInt64, y::UInt64)
    !Core.is_constant((x, y)) && Core.is_host() && return Core.high_product(x, y)
    x_high, y_high = top_bits(x, 32), top_bits(y, 32)
    x_low, y_low = x & 0x00000000ffffffff, y & 0x00000000ffffffff
    middle = x_high * y_low + top_bits(x_low * y_low, 32)
    carried = x_low * y_high + (middle & 0x00000000ffffffff)
    return x_high * y_high + top_bits(middle, 32) + top_bits(carried, 32)
end

# The number is taken from the middle of its interval, so the logarithm is finite. In Float32 this
# leaves the lower 32 bits unused.
function exponential_sample(::Type{T}, bits) where {T<:HardwareFloat}
    W = T === Float64 ? Float64 : Float32
    count = T === Float64 ? 63 : 31
    whole = Core.convert(T === Float64 ? Int64 : Int32, top_bits(bits, count))
    return T(zero(W) - Core.log((W(whole) + W(0.5)) * power_of_two(W, -count)))
end

# The Box-Muller transform.
function normal_sample(::Type{T}, bits) where {T<:HardwareFloat}
    W = T === Float64 ? Float64 : Float32
    turn = uniform_sample(W, T === Float64 ? more_bits(bits) : bits * 0x0000000100000000)
    return T(Core.sqrt(W(2) * exponential_sample(W, bits)) * cosine_of_turn(turn))
end

cosine_of_turn(turn::Float32) = Core.cos(Float32(2π) * turn)

# The sine of an angle within a quarter turn of zero, by its series. A call would take twice as long.
function cosine_of_turn(turn::Float64)
    angle = (2π) * (abs(turn - 0.5) - 0.25)
    square = angle * angle
    rising = (1.0, 1 / 120, 1 / 362880, 1 / 6227020800, 1 / 355687428096000, 1 / 5.109094217170944e19)
    falling = (1 / 6, 1 / 5040, 1 / 39916800, 1 / 1307674368000, 1 / 121645100408832000)
    return angle * (evalpoly(square * square, rising) - square * evalpoly(square * square, falling))
end

normal_sample(::Type{Complex{T}}, bits) where {T} =
    T(sqrt(0.5)) * Complex(normal_sample(T, bits), normal_sample(T, more_bits(bits + one(bits))))

# The arguments `[rng], [source], [sizes...]`, which all the functions share.

draw(sample, rest...) = draw(sample, TaskLocalRNG(), rest...)
draw(sample, rng::AbstractRNG, sizes::Integer...) = draw(sample, rng, Float64, sizes...)
draw(sample, rng::AbstractRNG, source::Union{Type,AbstractArray,Tuple}, sizes::Integer...) =
    isempty(sizes) ? draw_one(sampler(sample, source), rng) : draw(sample, rng, source, sizes)
draw(sample, rng::AbstractRNG, source::Union{Type,AbstractArray,Tuple}, sizes::Tuple) =
    draw_array(sampler(sample, source), rng, sizes)
draw(sample, rng::AbstractRNG, source::Union{AbstractSet,AbstractDict,ValueIterator,String}, sizes...) =
    draw(sample, rng, collect(source), sizes...)
draw(sample, rng::AbstractRNG, rest...) = no_method(rand, rng, rest...)

function sampler(sample, source)
    source isa Type || isempty(source) && argument_error("there is nothing to choose from")
    return bits -> sample(source, bits)
end

# A lone tuple is a collection for `rand`, and sizes for the others.
draw_sized(sample, rest...) = draw(sample, rest...)
draw_sized(sample, sizes::Tuple) = draw(sample, Float64, sizes)
draw_sized(sample, rng::AbstractRNG, sizes::Tuple) = draw(sample, rng, Float64, sizes)

rand(arguments...) = rand(TaskLocalRNG(), arguments...)
function rand(rng::AbstractRNG, arguments...)
    isempty(arguments) || !Core.calls_user_method(rand, rng, own_sampler(arguments[1])) ||
        return draw_own(rng, own_sampler(arguments[1]), tail(arguments)...)
    return draw(uniform_sample, rng, arguments...)
end

# The user's own sources, for which `rand` has a method that takes one of these.
abstract type Sampler{T} end
struct SamplerType{T} <: Sampler{T} end

struct SamplerTrivial{S,T} <: Sampler{T}
    self::S
end

getindex(sampler::SamplerTrivial) = sampler.self
own_sampler(x) = x isa Type ? SamplerType{x}() : SamplerTrivial{typeof(x),eltype(x)}(x)

draw_own(rng, sampler) = rand(rng, sampler)
draw_own(rng, sampler, sizes::Integer...) = draw_own(rng, sampler, sizes)
draw_own(rng, sampler, sizes::Tuple) = tabulate((_...) -> rand(rng, sampler), checked_sizes(sizes))

randn(arguments...) = draw_sized(normal_sample, arguments...)
