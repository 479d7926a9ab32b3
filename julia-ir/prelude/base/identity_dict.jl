# Dictionaries and sets that compare their keys with `===`.

struct IdentityKey{K}
    key::K
end

hash(x::IdentityKey, seed::UInt) = mixed(objectid(x.key), seed)
isequal(a::IdentityKey, b::IdentityKey) = a.key === b.key
may_hash_address(::IdentityKey) = true

struct IdDict{K,V} <: AbstractDict{K,V}
    table::Dict{IdentityKey{K},V}
    IdDict{K,V}() where {K,V} = new{K,V}(Dict{IdentityKey{K},V}())
end

IdDict() = IdDict{Any,Any}()
IdDict(pairs::Pair...) = IdDict{only_type(map(first, pairs)),only_type(map(last, pairs))}(pairs)
only_type(items) = items isa Tuple{Vararg{typeof(items[1])}} ? typeof(items[1]) : Any
(::Type{IdDict{K,V}})(pairs::Pair...) where {K,V} = IdDict{K,V}(pairs)
(::Type{IdDict{K,V}})(pair::Pair) where {K,V} = IdDict{K,V}((pair,))
(::Type{IdDict{K,V}})(pairs) where {K,V} = add_pairs!(IdDict{K,V}(), pairs)
IdDict(pair::Pair) = IdDict((pair,))
IdDict(pairs) = dict_type(IdDict, pairs)(pairs)

convert(::Type{IdDict{K,V}}, d::AbstractDict) where {K,V} = d isa IdDict{K,V} ? d : IdDict{K,V}(d)
empty(::IdDict, K::Type, V::Type) = IdDict{K,V}()
length(d::IdDict) = length(d.table)

function setindex!(d::IdDict{K}, value, key) where {K}
    key isa K || throw(TypeError(string("the key has the type ", typeof(key), ", not ", K)))
    d.table[IdentityKey{K}(key)] = value
    return d
end

get(f::Union{Function,Type}, d::IdDict, key) = get(f, d.table, IdentityKey(key))
get(d::IdDict, key, default) = get(d.table, IdentityKey(key), default)
delete!(d::IdDict, key) = (delete!(d.table, IdentityKey(key)); d)
pop!(d::IdDict, key) = (x = d[key]; delete!(d, key); x)
pop!(d::IdDict, key, default) = pop!(d.table, IdentityKey(key), default)
empty!(d::IdDict) = (empty!(d.table); d)

iterate(d::IdDict{K,V}, entry=1) where {K,V} =
    next_entry((table, k) -> Pair{K,V}(at(table.keys, k).key, at(table.vals, k)), d.table, entry)

struct IdSet{T} <: AbstractSet{T}
    dict::IdDict{T,Nothing}
    IdSet{T}() where {T} = new{T}(IdDict{T,Nothing}())
end

IdSet() = IdSet{Any}()
(::Type{IdSet{T}})(items) where {T} = union!(IdSet{T}(), items)
IdSet(items) = IdSet{item_type(items)}(items)

length(s::IdSet) = length(s.dict)
iterate(s::IdSet, entry=1) = next_entry((table, k) -> at(table.keys, k).key, s.dict.table, entry)
in(x, s::IdSet) = haskey(s.dict, x)
empty(s::IdSet, T::Type=eltype(s)) = IdSet{T}()
push!(s::IdSet, x) = (s.dict[x] = nothing; s)
delete!(s::IdSet, x) = (delete!(s.dict, x); s)
pop!(s::IdSet, x) = (pop!(s.dict, x); x)
empty!(s::IdSet) = (empty!(s.dict); s)
default_text(::IdSet, context) = unsupported("printing an `IdSet`", "print `collect` of it")
