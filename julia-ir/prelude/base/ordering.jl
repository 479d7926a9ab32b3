# The orderings that the `order` keyword of sorting and searching takes.

const Order = Base

abstract type Ordering end
struct ForwardOrdering <: Ordering end

struct ReverseOrdering{O<:Ordering} <: Ordering
    fwd::O
end
ReverseOrdering() = ReverseOrdering(Forward)

const Forward = ForwardOrdering()
const Reverse = ReverseOrdering(Forward)

struct By{F,O<:Ordering} <: Ordering
    by::F
    order::O
end
By(by) = By(by, Forward)

struct Lt{F} <: Ordering
    lt::F
end

function ord(is_less, by, rev::Union{Bool,Nothing}, order::Ordering=Forward)
    directed = rev === true ? (order isa ReverseOrdering ? order.fwd : ReverseOrdering(order)) : order
    compared = is_less === isless ? directed :
               directed === Forward ? Lt(is_less) : directed === Reverse ? ReverseOrdering(Lt(is_less)) :
               argument_error("`lt` can only be combined with `Forward` or `Reverse`")
    return by === identity ? compared : By(by, compared)
end

lt(::ForwardOrdering, a, b) = isless(a, b)
lt(o::ReverseOrdering, a, b) = lt(o.fwd, b, a)
lt(o::By, a, b) = lt(o.order, o.by(a), o.by(b))
lt(o::Lt, a, b) = o.lt(a, b)

searchsortedfirst(v::AbstractVector, x, low::Integer, high::Integer, order::Ordering) =
    low - 1 + searchsortedfirst(view(v, low:high), x; order)
searchsortedlast(v::AbstractVector, x, low::Integer, high::Integer, order::Ordering) =
    low - 1 + searchsortedlast(view(v, low:high), x; order)
searchsorted(v::AbstractVector, x, low::Integer, high::Integer, order::Ordering) =
    low - 1 .+ searchsorted(view(v, low:high), x; order)

# The `lt` and `rev` that say the same without an `order`.
function without_order(is_less, rev, order::Ordering)
    is_reversed = something(rev, false)
    order === Forward && return is_less, is_reversed
    order === Reverse && return is_less, !is_reversed
    is_less === isless || argument_error("`lt` can only be combined with `Forward` or `Reverse`")
    return (a, b) -> lt(order, a, b), is_reversed
end
