# Broadcasting. Nested dot calls stay lazy until `materialize`, which makes one pass.

# An argument that is the same at every position.
struct Scalar{T}
    value::T
end

# A `Ref` is read again for each element, since the function may assign to it.
struct Referenced{R}
    ref::R
end

struct Broadcasted{F,A,S}
    f::F
    args::A
    sizes::S
end

broadcastable(x::Union{Number,AbstractArray,Tuple,Broadcasted,Scalar}) = x
broadcastable(x::Union{Function,Type,Symbol,Textual,Nothing,Missing,Val,RoundingMode,Pair}) =
    Scalar(x)
broadcastable(r::Ref) = r

function broadcastable(x)
    x isa Union{NamedTuple,AbstractDict} && Core.refuse(
        string("ArgumentError: a ", typeof(x), " cannot be broadcast over"), "use its `values`")
    applicable(iterate, x) || Core.refuse(
        string("MethodError: no method accepts length(::", typeof(x), ")"),
        "wrap it in `Ref(…)` to broadcast it as one value")
    return collect(x)
end

prepared(x) = (y = broadcastable(x); y isa Ref ? Scalar(Referenced(y)) : y)

size(b::Broadcasted) = b.sizes
broadcast_sizes(x) = size(x)
broadcast_sizes(::Scalar) = ()
broadcast_sizes(t::Tuple) = (length(t),)

function common_size(a, b, all_a, all_b)
    (a == b) | (a == 1) | (b == 1) || dimension_mismatch(
        "the sizes ", all_a, " and ", all_b, " do not broadcast together")
    return Core.is_constant(b) ? (b == 1 ? a : b) : ifelse(a == 1, b, a)
end

function common_sizes(a::Tuple, b::Tuple)
    isempty(a) && return b
    isempty(b) && return a
    return ntuple(d -> common_size(get(a, d, 1), get(b, d, 1), a, b), max(length(a), length(b)))
end

has_one_length(x) = Core.is_constant(x isa Tuple ? length(x) : 0)

function broadcasted(f, given...)
    args = map(prepared, given)
    sizes = map(broadcast_sizes, args)
    # An argument may be a number on one path and an array on another.
    Core.has_one_type(sizes) && (Core.has_one_type(args) || all_of(has_one_length, args)) ||
        return Core.call_on_each_type(broadcasted, f, given...)
    return Broadcasted(f, args, fold_tuple(common_sizes, (), sizes))
end

element(x::Number, position) = x
element(x::Scalar, position) = x.value
element(x::Scalar{<:Referenced}, position) = x.value.ref[]
element(t::Tuple, position) = nth(t, length(t) == 1 ? 1 : position[1])
element(b::Broadcasted, position) = b.f(map(arg -> element(arg, position), b.args)...)
element(A::AbstractArray, position) =
    at(A, ntuple(d -> ifelse(getfield(size(A), d) == 1, 1, getfield(position, d)), ndims(A))...)

# The arrays among the arguments, however deeply they are nested.
arrays_in(x) = x isa AbstractArray && ndims(x) > 0 ? (x,) : ()
arrays_in(b::Broadcasted) = fold_tuple((found, arg) -> (found..., arrays_in(arg)...), (), b.args)

materialize(x) = x

function materialize(b::Broadcasted)
    Core.has_one_type(b) || return Core.call_on_each_type(materialize, b)
    isempty(b.sizes) && return element(b, ())
    arrays = arrays_in(b)
    isempty(arrays) && return Core.is_constant(b.sizes) ? ntuple(k -> element(b, (k,)), b.sizes[1]) :
                              long_tuple(Generator(k -> element(b, (k,)), axis(b.sizes[1])))
    return has_sparse(arrays) ? sparse_broadcast(b) : materialize_over(b, arrays...)
end

# SparseArrays extends these.
has_sparse(parts) = false
function sparse_broadcast end
function sparse_concatenation end

# Structured matrices extend it.
function materialize_over(b, arrays...)
    item(position...) = element(b, position)
    if !all_of(A -> isconcretetype(eltype(A)) || !(eltype(A) <: Number), arrays)
        # Numbers of several types that come from a `Real[…]` keep those types.
        T = Core.result_type(item, b.sizes...)
        types = Core.union_members(T)
        length(types) > 1 && T <: Number &&
            return Core.tabulate(item, b.sizes, fold_tuple(typejoin, types[1], types))
    end
    return wrap_like(tabulate(item, b.sizes), arrays...)
end

# Lets an array type, such as a static one, claim the result of an elementwise operation.
wrap_like(result, sources...) = result

function check_fits(destination, sizes)
    fits(d) = (sizes[d] == 1) | (sizes[d] == size(destination, d))
    all_of(fits, ntuple(identity, length(sizes))) || dimension_mismatch(
        "the size ", sizes, " does not broadcast into the size ", size(destination))
end

function materialize!(destination::AbstractArray{T}, given) where {T}
    source = prepared(given)
    sizes = broadcast_sizes(source)
    # As in Julia, all the elements are then one converted value.
    T <: Number || !(source isa Union{Number,Scalar}) || return fill!(destination, element(source, ()))
    check_fits(destination, sizes)
    padding = ntuple(Returns(1), max(length(sizes) - ndims(destination), 0))
    value(from, position) = convert_to(T, element(from, (position..., padding...)))
    if sees_own_writes(source, destination)
        unaliased = unalias(source, destination)
        assign_in_order!((position...) -> value(unaliased, position), destination)
    else
        assign!(destination, tabulate((position...) -> value(source, position), size(destination)))
    end
    return destination
end

# Julia protects an array argument from the writes, unless it is the destination itself. That
# matters only for a view that may repeat an element. It never protects what a function captures,
# or an array that is an element of an argument.
is_repeating(x, destination) =
    may_repeat(x) && typeof(x) === typeof(destination) && x === destination
is_unprotected(x, destination) = is_repeating(x, destination) | has_hidden_overlap(x, destination)

sees_own_writes(x, destination) = is_unprotected(x, destination)
sees_own_writes(x::Union{Scalar,Tuple,Slices,CollectedSlices}, destination) =
    Core.shares(x, destination)
sees_own_writes(b::Broadcasted, destination) = Core.shares(b.f, destination) |
    fold_tuple(|, false, map(arg -> sees_own_writes(arg, destination), b.args))

unalias(x, destination) =
    x isa AbstractArray && !is_unprotected(x, destination) ? collect(x) : x
unalias(b::Broadcasted, destination) =
    Broadcasted(b.f, map(arg -> unalias(arg, destination), b.args), b.sizes)

# What `A[i] .+= x` reads is a copy.
as_slice(x) = may_repeat(x) ? collect(x) : x

broadcast(f, args...) = materialize(broadcasted(f, args...))
broadcast!(f, destination, args...) = materialize!(destination, broadcasted(f, args...))
andand(a, b) = a && b
oror(a, b) = a || b

# The right side of `.&&` and `.||` runs only where it is needed.
element(b::Broadcasted{typeof(andand)}, position) =
    element(b.args[1], position) && element(b.args[2], position)
element(b::Broadcasted{typeof(oror)}, position) =
    element(b.args[1], position) || element(b.args[2], position)

struct BroadcastFunction{F} <: Function
    f::F
end
(b::BroadcastFunction)(args...) = broadcast(b.f, args...)

# `A[mask] .= x`. How many elements a mask picks depends on its values, so the whole extent is
# kept, and the elements that it does not pick stay as they are. Only an array on the right
# needs the `selection` itself.
struct Masked{V,M,S}
    view::V
    is_picked::M
    selection::S
end

dotview(x, indices...) = maybeview(x, indices...)

function dotview(A::AbstractArray, given...)
    all_of(i -> !(i isa AbstractArray{Bool}), given) && return maybeview(A, given...)
    target, indices = checked(A, given)
    extents(index) = index isa AbstractArray{Bool} ? axes(index) : (index,)
    whole = fold_tuple((all, index) -> (all..., extents(index)...), (), indices)
    return Masked(subarray(target, whole), position -> is_picked(indices, position),
        () -> view(A, given...))
end

is_picked(::Tuple{}, position) = true

function is_picked(indices, position)
    index, rank = indices[1], ndims(indices[1])
    here = !(index isa AbstractArray{Bool}) || at(index, ntuple(d -> position[d], rank)...)
    return here & is_picked(tail(indices), destructured_rest(position, rank + 1))
end

broadcastable(m::Masked) = m
broadcast_sizes(::Masked) = ()
element(m::Masked, position) = at(m.view, position...)
unalias(m::Masked, destination) = Masked(collect(m.view), m.is_picked, m.selection)

unmasked(x) = x isa Masked ? collect(x.selection()) : x
unmasked(b::Broadcasted) = broadcasted(b.f, map(unmasked, b.args)...)

function materialize!(m::Masked, given)
    source, T = prepared(given), eltype(m.view)
    isempty(broadcast_sizes(source)) || return materialize!(m.selection(), unmasked(source))
    assigned(from, position) = convert_to(T, element(from, position))
    if has_linked_elements(m.view.parent) || sees_own_writes(source, m.view)
        unaliased = unalias(source, m.view)
        is_picked = tabulate((position...) -> m.is_picked(position), size(m.view))
        for index in CartesianIndices(m.view)
            at(is_picked, index.I...) && set_at!(m.view, assigned(unaliased, index.I), index.I...)
        end
    else
        value(position...) =
            m.is_picked(position) ? assigned(source, position) : at(m.view, position...)
        assign!(m.view, tabulate(value, size(m.view)))
    end
    return m
end
