# Dictionaries. They iterate in the order of insertion, where Julia leaves the order open.

abstract type AbstractDict{K,V} end

# Each slot has the number of an entry, zero if it is free, or -1 if its entry has been deleted. There
# are four times as many slots as entries, so that most keys are in the first that is tried.
mutable struct Dict{K,V} <: AbstractDict{K,V}
    slots::Vector{Int32}
    keys::Vector{K}
    vals::Vector{V}
    # Zero for an entry that has been deleted.
    hashes::Vector{Int}
    used::Int
    count::Int
    Dict{K,V}() where {K,V} =
        new{K,V}(zeros(Int32, 32), allocate(K, (8,)), allocate(V, (8,)), zeros(Int, 8), 0, 0)
end

Dict() = Dict{Any,Any}()
Dict(pairs::Pair...) = Dict(pairs)
(::Type{Dict{K,V}})(pairs::Pair...) where {K,V} = Dict{K,V}(pairs)
(::Type{Dict{K,V}})(pair::Pair) where {K,V} = Dict{K,V}((pair,))
Dict(pair::Pair) = Dict((pair,))

function (::Type{Dict{K,V}})(pairs) where {K,V}
    d = Dict{K,V}()
    for (key, value) in pairs
        d[key] = value
    end
    return d
end

Dict(d::AbstractDict{K,V}) where {K,V} = Dict{K,V}(d)
Dict(pairs) = Dict{part_type(pairs, 1),part_type(pairs, 2)}(pairs)
part_type(pairs, k) = Core.result_type(pairs -> first(pairs)[k], pairs)

# Values of several types share their nearest supertype, as in Julia.
function part_type(pairs::Tuple, k)
    covering(T, pair) = pair[k] isa T ? T : covering(supertype(T), pair)
    return isempty(pairs) ? Any : fold_tuple(covering, typeof(pairs[1][k]), pairs)
end

convert(::Type{Dict{K,V}}, d::AbstractDict) where {K,V} = d isa Dict{K,V} ? d : Dict{K,V}(d)
keytype(::Type{<:AbstractDict{K}}) where {K} = K
valtype(::Type{<:AbstractDict{K,V}}) where {K,V} = V
keytype(d::AbstractDict) = keytype(typeof(d))
valtype(d::AbstractDict) = valtype(typeof(d))
eltype(::Type{<:AbstractDict{K,V}}) where {K,V} = Pair{K,V}
length(d::Dict) = d.count
isempty(d::AbstractDict) = length(d) == 0
empty(d::Dict{K,V}, key_type=K, value_type=V) where {K,V} = Dict{key_type,value_type}()

function copy(d::Dict)
    twin = empty(d)
    twin.slots, twin.keys, twin.vals = copy(d.slots), copy(d.keys), copy(d.vals)
    twin.hashes, twin.used, twin.count = copy(d.hashes), d.used, d.count
    return twin
end

sizehint!(d::Dict, count; keywords...) = d

entry_hash(key) = (hash(key) >> 2) % Int + 1

is_quick_to_compare(key) = key isa Union{Primitive,Tuple{Vararg{Primitive}}}

# The entry with this key, or else minus the slot that one would take.
function probe(d, key, hashed)
    slots = d.slots
    slot = hashed & (length(slots) - 1) + 1
    while (entry = Int(at(slots, slot))) != 0
        may_match = entry > 0 && (is_quick_to_compare(key) || at(d.hashes, entry) == hashed)
        may_match && isequal(at(d.keys, entry), key) && return entry
        slot = slot & (length(slots) - 1) + 1
    end
    return -slot
end

entry_of(d, key) = probe(d, key, entry_hash(key))

# Drops the deleted entries, and makes room for as many again as are left.
function rebuild!(d::Dict{K,V}) where {K,V}
    room = 8
    while room < 2d.count
        room *= 2
    end
    keys, vals, hashes = allocate(K, (room,)), allocate(V, (room,)), zeros(Int, room)
    slots, count = zeros(Int32, 4room), 0
    for entry in 1:d.used
        hashed = at(d.hashes, entry)
        hashed == 0 && continue
        slot = hashed & (4room - 1) + 1
        while at(slots, slot) != 0
            slot = slot & (4room - 1) + 1
        end
        set_at!(slots, count += 1, slot)
        set_at!(hashes, hashed, count)
        set_at!(keys, at(d.keys, entry), count)
        set_at!(vals, at(d.vals, entry), count)
    end
    d.slots, d.keys, d.vals, d.hashes, d.used = slots, keys, vals, hashes, count
    return d
end

function setindex!(d::Dict{K,V}, value, given) where {K,V}
    key, x = convert_to(K, given), convert_to(V, value)
    given isa K || isequal(key, given) || argument_error("this key changes when it becomes a ", K)
    d.used == length(d.hashes) && rebuild!(d)
    hashed = entry_hash(key)
    entry = probe(d, key, hashed)
    if entry < 0
        set_at!(d.slots, d.used += 1, -entry)
        entry, d.count = d.used, d.count + 1
        set_at!(d.hashes, hashed, entry)
    end
    set_at!(d.keys, key, entry)
    set_at!(d.vals, x, entry)
    return d
end

getindex(d::Dict, key) = get(() -> throw(KeyError(key)), d, key)
getindex(d::AbstractDict, a, b, rest...) = d[(a, b, rest...)]
setindex!(d::AbstractDict, value, a, b, rest...) = setindex!(d, value, (a, b, rest...))
haskey(d::Dict, key) = entry_of(d, key) > 0
get(d::Dict, key, default) = (entry = entry_of(d, key); entry > 0 ? at(d.vals, entry) : default)
get(f::Union{Function,Type}, d::Dict, key) =
    (entry = entry_of(d, key); entry > 0 ? at(d.vals, entry) : f())
get!(d::Dict, key, default) = get!(Returns(default), d, key)
get!(f::Union{Function,Type}, d::Dict{K,V}, key) where {K,V} =
    get(() -> (x = convert_to(V, f()); d[key] = x; x), d, key)
getkey(d::Dict, key, default) = (entry = entry_of(d, key); entry > 0 ? at(d.keys, entry) : default)
push!(d::AbstractDict, pair::Pair) = setindex!(d, pair.second, pair.first)

# Its slot stays taken, so that later entries can still be found.
function remove_entry!(d, entry)
    slot = at(d.hashes, entry) & (length(d.slots) - 1) + 1
    while at(d.slots, slot) != entry
        slot = slot & (length(d.slots) - 1) + 1
    end
    set_at!(d.slots, -1, slot)
    set_at!(d.hashes, 0, entry)
    d.count -= 1
    return at(d.vals, entry)
end

delete!(d::Dict, key) = (entry = entry_of(d, key); entry > 0 && remove_entry!(d, entry); d)
pop!(d::Dict, key) =
    (entry = entry_of(d, key); entry > 0 ? remove_entry!(d, entry) : throw(KeyError(key)))
pop!(d::Dict, key, default) =
    (entry = entry_of(d, key); entry > 0 ? remove_entry!(d, entry) : default)

function pop!(d::Dict)
    isempty(d) && emptied("pop!")
    entry = d.used
    while at(d.hashes, entry) == 0
        entry -= 1
    end
    # Once most entries are deleted, the search above would take long.
    pair = at(d.keys, entry) => remove_entry!(d, entry)
    d.used > 2d.count + 8 && rebuild!(d)
    return pair
end

empty!(d::Dict) = (d.used = d.count = 0; rebuild!(d))

function next_entry(part, d, entry)
    while entry <= d.used && at(d.hashes, entry) == 0
        entry += 1
    end
    return entry > d.used ? nothing : (part(d, entry), entry + 1)
end

iterate(d::Dict{K,V}, entry=1) where {K,V} =
    next_entry((d, k) -> Pair{K,V}(at(d.keys, k), at(d.vals, k)), d, entry)

abstract type AbstractSet{T} end

struct KeySet{K,D} <: AbstractSet{K}
    dict::D
end

struct ValueIterator{D}
    dict::D
end

keys(d::Dict{K}) where {K} = KeySet{K,typeof(d)}(d)
values(d::Dict) = ValueIterator(d)
pairs(d::AbstractDict) = d
length(items::Union{KeySet,ValueIterator}) = length(items.dict)
eltype(::Type{ValueIterator{D}}) where {D} = valtype(D)
iterate(s::KeySet, entry=1) = next_entry((d, k) -> at(d.keys, k), s.dict, entry)
iterate(v::ValueIterator, entry=1) = next_entry((d, k) -> at(d.vals, k), v.dict, entry)
in(key, s::KeySet) = haskey(s.dict, key)
in(pair::Pair, d::Dict) =
    (entry = entry_of(d, pair.first); entry > 0 && at(d.vals, entry) == pair.second)

==(a::Dict, b::Dict) = length(a) == length(b) && all(in(b), a)
hash(d::AbstractDict, seed::UInt) = fold((total, pair) -> total ⊻ hash(pair), seed, d)

merge!(d::Dict, others::AbstractDict...) = mergewith!((_, new) -> new, d, others...)
merge(d::Dict, others::AbstractDict...) = mergewith((_, new) -> new, d, others...)

function mergewith!(combine, d::Dict, others::AbstractDict...)
    for other in others, (key, value) in other
        d[key] = haskey(d, key) ? combine(d[key], value) : value
    end
    return d
end

function mergewith(combine, d::Dict, others::AbstractDict...)
    K, V = map(part -> promote_type(map(part, (d, others...))...), (keytype, valtype))
    return mergewith!(combine, Dict{K,V}(d), others...)
end

filter(f, d::Dict) = filter!(f, copy(d))
filter!(f, d::Dict) = (foreach(pair -> f(pair) || delete!(d, pair.first), d); d)
findall(f, d::Dict) = [key for (key, value) in d if f(value)]

function find_extreme(op, f, d::AbstractDict, dims)
    better(best, next) = beats(op, next[1], best[1]) ? next : best
    return mapfoldl(pair -> (f(pair.second), pair.first), better, d)
end
