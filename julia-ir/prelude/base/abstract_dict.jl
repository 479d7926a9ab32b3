# What any dictionary can do, given `iterate`, `length`, `get`, and to change it `setindex!` and `delete!`.

abstract type AbstractDict{K,V} end
abstract type AbstractSet{T} end

keytype(::Type{<:AbstractDict{K}}) where {K} = K
valtype(::Type{<:AbstractDict{K,V}}) where {K,V} = V
keytype(d::AbstractDict) = keytype(typeof(d))
valtype(d::AbstractDict) = valtype(typeof(d))
eltype(::Type{<:AbstractDict{K,V}}) where {K,V} = Pair{K,V}
isempty(d::AbstractDict) = length(d) == 0
sizehint!(d::AbstractDict, count; keywords...) = d
empty(d::AbstractDict, V::Type=valtype(d)) = empty(d, keytype(d), V)
empty(::AbstractDict, K::Type, V::Type) = Dict{K,V}()
copy(d::AbstractDict) = merge!(empty(d), d)

function add_pairs!(d, pairs)
    for (key, value) in pairs
        d[key] = value
    end
    return d
end

# The dictionary of the kind `D` whose types are those of the pairs.
dict_type(D, ::AbstractDict{K,V}) where {K,V} = D{K,V}
dict_type(D, pairs) = D{part_type(pairs, 1),part_type(pairs, 2)}

part_type(pairs, k) = is_unrolled(pairs) && !isempty(pairs) ?
    common_type(ntuple(i -> Core.result_type(pairs -> nth(pairs, i)[k], pairs), length(pairs))) :
    Core.result_type(pairs -> first(pairs)[k], pairs)
part_type(::Tuple{}, k) = Any

struct NoEntry end

getindex(d::AbstractDict, key) = (x = get(d, key, NoEntry()); x isa NoEntry ? throw(KeyError(key)) : x)
getindex(d::AbstractDict, a, b, rest...) = d[(a, b, rest...)]
setindex!(d::AbstractDict, value, a, b, rest...) = setindex!(d, value, (a, b, rest...))
haskey(d::AbstractDict, key) = key in keys(d)
push!(d::AbstractDict, pair::Pair) = setindex!(d, pair.second, pair.first)
get!(d::AbstractDict, key, default) = get!(Returns(default), d, key)

get!(f::Union{Function,Type}, d::AbstractDict, key) =
    haskey(d, key) ? d[key] : (d[key] = convert_to(valtype(d), f()))
get!(f::Union{Function,Type}, d::Union{Dict,IdDict}, key) =
    get(() -> (x = convert_to(valtype(d), f()); d[key] = x; x), d, key)

struct KeySet{K,D} <: AbstractSet{K}
    dict::D
end

struct ValueIterator{D}
    dict::D
end

keys(d::AbstractDict) = KeySet{keytype(d),typeof(d)}(d)
values(d::AbstractDict) = ValueIterator(d)
pairs(d::AbstractDict) = d
length(items::Union{KeySet,ValueIterator}) = length(items.dict)
eltype(::Type{ValueIterator{D}}) where {D} = valtype(D)
iterate(s::KeySet, state...) = iterate(Generator(first, s.dict), state...)
iterate(v::ValueIterator, state...) = iterate(Generator(last, v.dict), state...)
in(key, s::KeySet) = s.dict isa Dict ? haskey(s.dict, key) : !(get(s.dict, key, NoEntry()) isa NoEntry)
in(pair::Pair, d::AbstractDict) = get(d, pair.first, NoEntry()) == pair.second
map!(f, items::ValueIterator) = (add_pairs!(items.dict, [key => f(x) for (key, x) in items.dict]); items)

are_comparable(a, b) = (a isa IdDict) == (b isa IdDict) && length(a) == length(b)
==(a::AbstractDict, b::AbstractDict) = are_comparable(a, b) && all(in(b), a)
isequal(a::AbstractDict, b::AbstractDict) =
    are_comparable(a, b) && all(pair -> isequal(get(b, pair.first, NoEntry()), pair.second), a)
hash(d::AbstractDict, seed::UInt) = fold((total, pair) -> total ⊻ hash(pair), seed, d)

merge!(d::AbstractDict, others::AbstractDict...) = (foreach(other -> add_pairs!(d, other), others); d)
merge(d::AbstractDict, others::AbstractDict...) = merge!(widened_dict(d, others), others...)
mergewith(combine, d::AbstractDict, others::AbstractDict...) =
    mergewith!(combine, widened_dict(d, others), others...)
merge(combine::Union{Function,Type}, d::AbstractDict, others::AbstractDict...) =
    mergewith(combine, d, others...)
merge!(combine::Union{Function,Type}, d::AbstractDict, others::AbstractDict...) =
    mergewith!(combine, d, others...)
mergewith(combine) = (dictionaries...) -> mergewith(combine, dictionaries...)
mergewith!(combine) = (dictionaries...) -> mergewith!(combine, dictionaries...)

function mergewith!(combine, d::AbstractDict, others::AbstractDict...)
    for other in others, (key, value) in other
        haskey(d, key) ? replace_value!(d, combine(d[key], value), key) : (d[key] = value)
    end
    return d
end

replace_value!(d, value, key) = d[key] = value

function widened_dict(d, others)
    K, V = map(part -> promote_type(map(part, (d, others...))...), (keytype, valtype))
    return Dict{K,V}(d)
end

filter(f, d::AbstractDict) = add_pairs!(empty(d), Filter(f, d))
filter!(f, d::AbstractDict) =
    (foreach(pair -> delete!(d, pair.first), collect(Filter(!f, d))); d)
findall(f::Function, d::AbstractDict) = [key for (key, value) in d if f(value)]

function findfirst(f::Function, d::AbstractDict)
    for (key, value) in d
        f(value) && return key
    end
    return nothing
end

function find_extreme(op, f, d::AbstractDict, dims)
    better(best, next) = beats(op, next[1], best[1]) ? next : best
    return mapfoldl(pair -> (f(pair.second), pair.first), better, d)
end
