# Folds and reductions. The commutative operations on numbers go to XLA; any other is a loop.

struct NoValue end

const SmallSigned = Union{Int8,Int16,Int32}
const SmallUnsigned = Union{UInt8,UInt16,UInt32}

widen_small(x) = x
widen_small(x::Union{Bool,SmallSigned}) = Int(x)
widen_small(x::SmallUnsigned) = UInt(x)
add_sum(x, y) = x + y
add_sum(x::SmallSigned, y::SmallSigned) = Int(x) + Int(y)
add_sum(x::SmallUnsigned, y::SmallUnsigned) = UInt(x) + UInt(y)
mul_prod(x, y) = x * y
mul_prod(x::SmallSigned, y::SmallSigned) = Int(x) * Int(y)
mul_prod(x::SmallUnsigned, y::SmallUnsigned) = UInt(x) * UInt(y)

# What `total += x` becomes under `@simd`.
add_in_any_order(op, total, x) = op(total, x)
add_in_any_order(::typeof(+), total::T, x::T) where {T<:Union{Float32,Float64}} = Core.accumulate(total, x)

const Addition = Union{typeof(+),typeof(add_sum)}
const Multiplication = Union{typeof(*),typeof(mul_prod)}

# The reduction of one element.
reduce_first(op, x) = x
reduce_first(::typeof(+), x::Bool) = Int(x)
reduce_first(::typeof(add_sum), x) = widen_small(x)
reduce_first(::typeof(mul_prod), x) = x isa Bool ? x : widen_small(x)

# The reduction of none, where the operation has an identity.
reduce_empty(op, T) = empty_error()
reduce_empty(op::Addition, ::Type{T}) where {T<:Number} = reduce_first(op, neutral_element(zero, T))
reduce_empty(op::Multiplication, ::Type{T}) where {T<:Number} = reduce_first(op, neutral_element(one, T))
reduce_empty(::typeof(&), ::Type{Bool}) = true
reduce_empty(::typeof(|), ::Type{Bool}) = false
# The user's numbers need none, as long as there is something to reduce.
neutral_element(f, T) = T <: Primitive ? f(T) : Core.call_or_throw(() -> f(T), MethodError)
empty_error() = argument_error("there is nothing to reduce, and no `init` to give instead")

# Julia knows the answer for nothing only when it does not have to call an unknown `f`.
function mapreduce_empty(f, op, items)
    (f === identity || is_magnitude(f)) && has_known_eltype(items) || return empty_error()
    is_declared =
        items isa Array ? Core.is_boxed(items) : items isa Union{AbstractSet,ValueIterator}
    f === identity && is_declared && return reduce_empty(op, eltype(items))
    # `first` of an array that is known to be empty only throws, and has no type.
    T = Core.result_type(f ∘ (items isa AbstractArray ? A -> nth(A, 1) : first), items)
    may_be_missing(T) && return mapreduce_empty(f, op, SkipMissing(items))
    T <: Number && isconcretetype(T) || return empty_error()
    return op === max && is_magnitude(f) ? zero(T) : reduce_empty(op, T)
end

is_magnitude(f) = f === abs || f === abs2
has_known_eltype(items) = !(items isa Flatten)
has_known_eltype(f::Filter) = has_known_eltype(f.iter)
has_known_eltype(g::Generator) = (g.f === identity || is_magnitude(g.f)) && has_known_eltype(g.iter)

function fold(op, result, items)
    for x in items
        result = op(result, x)
    end
    return result
end
fold(op, result, g::Generator) = fold((total, x) -> op(total, g.f(x)), result, g.iter)
fold(op, result, f::Filter) = fold((total, x) -> f.keep(x) ? op(total, x) : total, result, f.iter)
fold(op, result, f::Flatten) = fold((total, inner) -> fold(op, total, inner), result, f.iter)

function mapfoldl(f, op, items; init=NoValue())
    init isa NoValue || return fold((total, x) -> op(total, f(x)), init, items)
    if is_indexed(items) && !is_unrolled(items)
        isempty(items) && return mapreduce_empty(f, op, items)
        start = reduce_first(op, f(nth(items, 1)))
        return fold((total, k) -> op(total, f(nth(items, k))), start, 2:length(items))
    end
    result = fold((total, x) -> scan_start(op, total, f(x)), init, items)
    return result isa NoValue ? mapreduce_empty(f, op, items) : result
end

function mapfoldr(f, op, items; init=NoValue())
    backwards = items isa Tuple ? reverse(items) : Iterators.reverse(items)
    init isa NoValue && isempty(items) && return mapreduce_empty(f, op, items)
    return mapfoldl(f, (total, x) -> op(x, total), backwards; init)
end

foldl(op, items; keywords...) = mapfoldl(identity, op, items; keywords...)
foldr(op, items; keywords...) = mapfoldr(identity, op, items; keywords...)

# XLA's operation for `op` on elements of type `T`, if it has one.
kernel(op, T) = nothing
kernel(::Addition, ::Type{<:Primitive}) = Core.add
kernel(::Multiplication, ::Type{T}) where {T<:Primitive} = T === Bool ? Core.and : Core.multiply
kernel(::typeof(max), ::Type{T}) where {T<:Primitive} = T === Bool ? Core.or : Core.max
kernel(::typeof(min), ::Type{T}) where {T<:Primitive} = T === Bool ? Core.and : Core.min
kernel(::typeof(&), ::Type{<:Union{Bool,BitInteger}}) = Core.and
kernel(::typeof(|), ::Type{<:Union{Bool,BitInteger}}) = Core.or
kernel(::typeof(xor), ::Type{<:Union{Bool,BitInteger}}) = Core.xor

is_array_work(items) = is_indexed(items) && has_static_size(items) && !is_unrolled(items)
has_kernel(op, T) = kernel(op, T) !== nothing
run_kernel(op, A::Array, is_reduced) = Core.reduce(kernel(op, eltype(A)), A, is_reduced...)

kernel(op::Addition, ::Type{Complex{T}}) where {T} = kernel(op, T)
run_kernel(op, A::Array{<:Complex}, is_reduced) =
    map(Complex, run_kernel(op, map(real, A), is_reduced), run_kernel(op, map(imag, A), is_reduced))

# The elements as the reduction sees them, in a type wide enough for `init` too.
function summands(f, op, items, init)
    function widened(y)
        init isa Number && y isa Number || return reduce_first(op, y)
        T = typeof(op(init, y))
        return y isa BitInteger && T <: BitInteger ? y % T : convert(T, y)
    end
    return dense(collect(Generator(x -> widened(f(x)), items)))
end

# A total that starts as a small integer may wrap or widen later, which only a loop follows.
function suits_kernel(op, T, init)
    has_kernel(op, T) || return false
    init isa Integer && T <: Integer && (op === add_sum || op === mul_prod) || return true
    return !(op(init, zero(T)) isa Union{SmallSigned,SmallUnsigned})
end

reduce_by_loop(f, op, items, init) = mapfoldl(f, op, items; init)

# Julia adds an array's elements pairwise. Adding them in blocks is nearly as accurate, which
# narrow floats need.
function reduce_by_loop(f, op::Addition, r::AbstractRange, init::NoValue)
    T = Core.result_type(k -> f(at(r, k)), 1)
    T <: Union{Float16,BFloat16,Float32} && !isempty(r) || return mapfoldl(f, op, r; init)
    block(start) = mapfoldl(k -> f(at(r, k)), op, start:min(start + 1023, length(r)))
    return mapfoldl(block, op, 1:1024:length(r))
end

function reduce_all(f, op, items, init)
    is_array_work(items) && suits_kernel(op, Core.result_type(k -> f(nth(items, k)), 1), init) ||
        return reduce_by_loop(f, op, items, init)
    values = summands(f, op, items, init)
    Core.is_boxed(values) && return reduce_by_loop(identity, op, values, init)
    total = nth(run_kernel(op, values, map(Returns(true), size(values))), 1)
    init isa NoValue && return isempty(values) ? mapreduce_empty(f, op, items) : total
    isempty(values) || return op(init, total)
    return Core.is_constant(isempty(values)) ? init : oftype(total, init)
end

function mapreduce(f, op, items; dims=:, init=NoValue())
    dims isa Colon || return reduce_along(f, op, items, dims, init)
    # Julia reads the first two elements before it calls `f`, which shows if `f` writes to them.
    init isa NoValue && items isa AbstractArray{<:Number} && Core.shares(f, items) &&
        IndexStyle(items) isa IndexLinear && length(items) > 1 ||
        return reduce_all(f, op, items, init)
    second = nth(items, 2)
    return reduce_all(k -> f(ifelse(k == 2, second, nth(items, k))), op, LinearIndices(items), init)
end

function mapreduce(f, op, items, others...; keywords...)
    inputs = (items, others...)
    values = inputs isa Tuple{Vararg{AbstractArray}} ? map(f, inputs...) :
             Generator(splat(f), zip(inputs...))
    return reduce(op, values; keywords...)
end

reduce(op, items; keywords...) = mapreduce(identity, op, items; keywords...)

sum(items; keywords...) = mapreduce(identity, add_sum, items; keywords...)
sum(f, items; keywords...) = mapreduce(f, add_sum, items; keywords...)
prod(items; keywords...) = mapreduce(identity, mul_prod, items; keywords...)
prod(f, items; keywords...) = mapreduce(f, mul_prod, items; keywords...)
prod(::Tuple{}) = 1
maximum(items; keywords...) = mapreduce(identity, max, items; keywords...)
maximum(f, items; keywords...) = mapreduce(f, max, items; keywords...)
minimum(items; keywords...) = mapreduce(identity, min, items; keywords...)
minimum(f, items; keywords...) = mapreduce(f, min, items; keywords...)

count(items; keywords...) = count(identity, items; keywords...)
count(f, items; dims=:, init=0) = mapreduce(x -> f(x)::Bool, add_sum, items; dims, init)

any(items) = any(identity, items)
all(items) = all(identity, items)
any(A::AbstractArray{Bool}; dims=:) = reduce(|, A; dims, init=false)
all(A::AbstractArray{Bool}; dims=:) = reduce(&, A; dims, init=true)

# These stop at the first element that decides, so a later one cannot throw.
function any(f, items; dims=:)
    dims isa Colon || return mapreduce(f, |, items; dims)
    answer = false
    for x in items
        verdict = f(x)
        verdict isa Missing ? (answer = missing) : verdict && return true
    end
    return answer
end

function all(f, items; dims=:)
    dims isa Colon || return mapreduce(f, &, items; dims)
    answer = true
    for x in items
        verdict = f(x)
        verdict isa Missing ? (answer = missing) : verdict || return false
    end
    return answer
end

in(x, items) = items isa AbstractArray && !(x isa Missing) && !(Missing <: eltype(items)) &&
    !Core.is_host() ? count(==(x), items) > 0 : any(==(x), items)
in(x, t::Tuple) = fold_tuple((found, y) -> found | (x == y), false, t)
const ∈ = in
∉(x, items) = !(x in items)
∋(items, x) = x in items
∌(items, x) = x ∉ items
∉(items) = Fix2(∉, items)
∋(x) = Fix2(∋, x)
∌(x) = Fix2(∌, x)
