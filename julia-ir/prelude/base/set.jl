# Sets, which iterate in the order of insertion as dictionaries do.

struct Set{T} <: AbstractSet{T}
    dict::Dict{T,Nothing}
    Set{T}(::Storage, dict) where {T} = new{T}(dict)
end

(::Type{Set{T}})() where {T} = Set{T}(Storage(), Dict{T,Nothing}())
Set() = Set{Any}()
(::Type{Set{T}})(items) where {T} = union!(Set{T}(), items)

function Set(given)
    items = is_unrolled(given) && given isa Lazy ? splatted(given) : given
    return Set{item_type(items)}(items)
end

item_type(items) =
    items isa Union{AbstractArray,AbstractSet,Tuple} ? eltype(items) : Core.result_type(first, items)
convert(::Type{Set{T}}, s::AbstractSet) where {T} = s isa Set{T} ? s : Set{T}(s)

eltype(::Type{<:AbstractSet{T}}) where {T} = T
length(s::Set) = length(s.dict)
isempty(s::AbstractSet) = length(s) == 0
iterate(s::Set, entry=1) = iterate(keys(s.dict), entry)
in(x, s::Set) = haskey(s.dict, x)
copy(s::AbstractSet) = union!(empty(s), s)
empty(s::AbstractSet, T::Type=eltype(s)) = Set{T}()
sizehint!(s::AbstractSet, count; keywords...) = s

push!(s::Set, x) = (s.dict[x] = nothing; s)
in!(x, s::AbstractSet) = x in s || (push!(s, x); false)
delete!(s::Set, x) = (delete!(s.dict, x); s)
empty!(s::Set) = (empty!(s.dict); s)
pop!(s::Set) = pop!(s.dict).first
pop!(s::Set, x) = (key = getkey(s.dict, x, x); pop!(s.dict, x); key)
pop!(s::AbstractSet, x, default) = x in s ? pop!(s, x) : default

filter!(f, s::Set) = (filter!(pair -> f(pair.first), s.dict); s)
filter!(f, s::AbstractSet) = (foreach(x -> delete!(s, x), collect(Filter(!f, s))); s)
filter(f, s::AbstractSet) = fold((kept, x) -> f(x) ? push!(kept, x) : kept, empty(s), s)

union!(s::AbstractSet, others...) = (foreach(other -> foreach(x -> push!(s, x), other), others); s)
setdiff!(s::AbstractSet, others...) =
    (foreach(other -> foreach(x -> delete!(s, x), other), others); s)
intersect!(s::AbstractSet, others...) =
    (foreach(other -> filter!(in(as_set(other)), s), others); s)

function symdiff!(s::AbstractSet, others...)
    foreach(other -> foreach(x -> x in s ? delete!(s, x) : push!(s, x), Set(other)), others)
    return s
end

as_set(items) = items isa AbstractSet ? items : Set(items)
widened_set(s, others) =
    union!((s isa IdSet ? IdSet : Set){promote_type(map(item_type, (s, others...))...)}(), s)
union(s::AbstractSet, others...) = union!(widened_set(s, others), others...)
intersect(s::AbstractSet, others...) = intersect!(widened_set(s, others), others...)
intersect(s::Set{T}, other::Set{T}) where {T} = filter(in(other), s)
symdiff(s::AbstractSet, others...) = symdiff!(widened_set(s, others), others...)
setdiff(s::AbstractSet, others...) = setdiff!(copy(s), others...)
setdiff(s::Set, other::Set) = filter(!in(other), s)
unique(s::Union{Set,BitSet}) = collect(s)
has_equal(among::AbstractSet, x) = x in among

==(a::AbstractSet, b::AbstractSet) = length(a) == length(b) && all(in(b), a)
<=(a::AbstractSet, b::AbstractSet) = all(in(b), a)
<(a::AbstractSet, b::AbstractSet) = length(a) < length(b) && a <= b
hash(s::AbstractSet, seed::UInt) = fold((total, x) -> total ⊻ hash(x), seed, s)
