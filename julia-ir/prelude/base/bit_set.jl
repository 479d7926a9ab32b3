# Sets of integers that iterate in rising order.

# `flags[k]` says whether `k + offset` is a member.
mutable struct BitSet <: AbstractSet{Int}
    flags::Vector{Bool}
    offset::Int
    count::Int
    BitSet() = new(falses(0), 0, 0)
end

BitSet(items) = union!(BitSet(), items)

length(s::BitSet) = s.count
copy(s::BitSet) = BitSet(s)
empty(::BitSet, T::Type=Int) = T === Int ? BitSet() : Set{T}()
empty!(s::BitSet) = (s.flags = falses(0); s.count = 0; s)
sizehint!(s::BitSet, count; keywords...) = s

in(x::Real, s::BitSet) =
    isinteger(x) && s.offset < x <= s.offset + length(s.flags) && at(s.flags, Int(x) - s.offset)

function iterate(s::BitSet, from=s.offset + 1)
    k = max(from - s.offset, 1)
    while k <= length(s.flags) && !at(s.flags, k)
        k += 1
    end
    return k > length(s.flags) ? nothing : (k + s.offset, k + s.offset + 1)
end

last(s::BitSet) = isempty(s) ? no_first_item() : something(findlast(s.flags)) + s.offset

# It at least doubles, so that growing takes constant time on average.
function make_room!(s::BitSet, x)
    room = length(s.flags)
    room == 0 && (s.offset = x - 1)
    if x <= s.offset
        added = max(s.offset + 1 - x, room)
        s.flags, s.offset = vcat(falses(added), s.flags), s.offset - added
    elseif x > s.offset + room
        s.flags = vcat(s.flags, falses(max(x - s.offset - room, room)))
    end
end

function mark_member!(s::BitSet, x::Int, is_member)
    s.count += is_member - s.flags[x-s.offset]
    s.flags[x-s.offset] = is_member
    return s
end

push!(s::BitSet, x::Integer) = (make_room!(s, Int(x)); mark_member!(s, Int(x), true))
delete!(s::BitSet, x::Integer) = x in s ? mark_member!(s, Int(x), false) : s
pop!(s::BitSet, x::Integer=last(s)) = x in s ? (delete!(s, x); x) : throw(KeyError(x))
popfirst!(s::BitSet) = pop!(s, first(s))
filter!(f, s::BitSet) = (foreach(x -> f(x) || delete!(s, x), s); s)

widened_set(s::BitSet, others) = copy(s)

default_text(s::BitSet, context) = Core.string("BitSet([", items_text(s, context), "])")
