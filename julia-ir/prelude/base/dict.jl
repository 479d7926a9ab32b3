# Dictionaries. They iterate in the order of insertion, where Julia leaves the order open.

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
    # Its address when its keys were hashed, if they may be hashed by their own.
    home::UInt
    Dict{K,V}(::Storage, slots, keys, vals, hashes, used, count) where {K,V} =
        new{K,V}(slots, keys, vals, hashes, used, count, 0)
end

# Marks a call of the constructor that takes the fields.
struct Storage end

# Room for `T`s. Those of type `Any` go in the boxes of `model`, an array.
room_for(T, count, model) = T === Any && model !== nothing ? Core.allocate(model, (count,)) : allocate(T, (count,))

new_dict(K, V, key_model=nothing, value_model=nothing) = Dict{K,V}(
    Storage(), zeros(Int32, 32), room_for(K, 8, key_model), room_for(V, 8, value_model), zeros(Int, 8), 0, 0)

# What the user's `D(given...)` becomes, for a `Dict` or a `Set`. Keys and values of type `Any` get boxes of
# their own, so that what comes out is only what went in.
function with_own_boxes(D, key_model, value_model, given...)
    items = given isa Tuple{Vararg{Pair}} && (isempty(given) || D <: Dict) ? given : length(given) == 1 ? given[1] : nothing
    (items === nothing || Core.calls_user_method(D, given...)) && return D(given...)
    if D <: Set
        (D === Set{Any} || D === Set && isempty(given)) || return D(given...)
        return union!(Set{Any}(Storage(), new_dict(Any, Nothing, key_model)), items)
    end
    T = D === Dict ? dict_type(Dict, items) : D
    isconcretetype(T) && Any in (keytype(T), valtype(T)) || return D(given...)
    return add_pairs!(new_dict(keytype(T), valtype(T), key_model, value_model), items)
end

(::Type{Dict{K,V}})() where {K,V} = new_dict(K, V)

Dict() = Dict{Any,Any}()
Dict(pairs::Pair...) = Dict(pairs)
(::Type{Dict{K,V}})(pairs::Pair...) where {K,V} = Dict{K,V}(pairs)
(::Type{Dict{K,V}})(pair::Pair) where {K,V} = Dict{K,V}((pair,))
(::Type{Dict{K,V}})(pairs) where {K,V} = add_pairs!(Dict{K,V}(), pairs)
Dict(pair::Pair) = Dict((pair,))
Dict(pairs) = dict_type(Dict, pairs)(pairs)

convert(::Type{Dict{K,V}}, d::AbstractDict) where {K,V} = d isa Dict{K,V} ? d : Dict{K,V}(d)
length(d::Dict) = d.count

copy(d::Dict) = typeof(d)(Storage(), copy(d.slots), copy(d.keys), copy(d.vals), copy(d.hashes), d.used, d.count)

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

entry_of(d, key) = (check_home!(d, key); probe(d, key, entry_hash(key)))

may_hash_address(key) = Core.may_hold_mutable(key)

# `deepcopy` copies the keys with the dictionary, and the copies have other addresses.
function check_home!(d, key)
    may_hash_address(key) && d.home != Core.address(d) || return
    d.home, d.slots, d.hashes = Core.address(d), zeros(Int32, length(d.slots)), copy(d.hashes)
    for entry in 1:d.used
        at(d.hashes, entry) == 0 && continue
        set_at!(d.hashes, entry_hash(at(d.keys, entry)), entry)
        take_slot!(d.slots, at(d.hashes, entry), entry)
    end
end

# A later copy could get the address that an earlier one has had.
copy_parts(d::Dict, walk) = (twin = copy_struct(d, walk); twin.home = 0; twin)

function take_slot!(slots, hashed, entry)
    slot = hashed & (length(slots) - 1) + 1
    while at(slots, slot) != 0
        slot = slot & (length(slots) - 1) + 1
    end
    set_at!(slots, entry, slot)
end

# Drops the deleted entries, and makes room for as many again as are left.
function rebuild!(d::Dict{K,V}) where {K,V}
    room = 8
    while room < 2d.count
        room *= 2
    end
    keys, vals, hashes = room_for(K, room, d.keys), room_for(V, room, d.vals), zeros(Int, room)
    slots, count = zeros(Int32, 4room), 0
    for entry in 1:d.used
        hashed = at(d.hashes, entry)
        hashed == 0 && continue
        take_slot!(slots, hashed, count += 1)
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
    check_home!(d, key)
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

# Unlike `setindex!`, this keeps the stored key, which may have another type than an equal one.
replace_value!(d::Dict{K,V}, value, key) where {K,V} =
    set_at!(d.vals, convert_to(V, value), entry_of(d, key))

getindex(d::Dict, key) = get(() -> throw(KeyError(key)), d, key)
haskey(d::Dict, key) = entry_of(d, key) > 0
get(d::Dict, key, default) = (entry = entry_of(d, key); entry > 0 ? at(d.vals, entry) : default)
get(f::Union{Function,Type}, d::Dict, key) =
    (entry = entry_of(d, key); entry > 0 ? at(d.vals, entry) : f())
getkey(d::Dict, key, default) = (entry = entry_of(d, key); entry > 0 ? at(d.keys, entry) : default)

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

iterate(s::KeySet{<:Any,<:Dict}, entry=1) = next_entry((d, k) -> at(d.keys, k), s.dict, entry)
iterate(v::ValueIterator{<:Dict}, entry=1) = next_entry((d, k) -> at(d.vals, k), v.dict, entry)

function map!(f, items::ValueIterator{<:Dict{K,V}}) where {K,V}
    d = items.dict
    for entry in 1:d.used
        at(d.hashes, entry) == 0 || set_at!(d.vals, convert_to(V, f(at(d.vals, entry))), entry)
    end
    return items
end

filter!(f, d::Dict) = (foreach(pair -> f(pair) || delete!(d, pair.first), d); d)
