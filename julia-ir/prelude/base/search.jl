# Finding elements: the extremes, the first or all that match, and the distinct ones.

key_at(items, k) = nth(keys(items), k)
# `-0.0 < 0.0`, and NaN wins in both directions.
isunordered(x) = x isa Missing || x isa AbstractFloat && isnan(x)
beats(::typeof(max), x, best) = isless(best, x)
beats(::typeof(min), x, best) =
    isunordered(x) | isunordered(best) ? isless(best, x) : isless(x, best)
merit(::typeof(max), x) = order_key(x)
merit(::typeof(min), x) = (key = order_key(x); ifelse(isunordered(x), typemax(key), ~key))

# The linear index of the first best element in each lane.
function best_positions(op, A::Array, is_reduced)
    if !is_primitive(eltype(A))
        better(best, k) = beats(op, nth(A, k), nth(A, best)) ? k : best
        return fold_lanes(identity, better, LinearIndices(A), is_reduced, NoValue())
    end
    merits = map(x -> merit(op, x), A)
    best = run_kernel(max, merits, is_reduced)
    candidates = tabulate(size(A)) do position...
        is_best = at(merits, position...) == element(best, position)
        ifelse(is_best, to_linear(size(A), position), length(A))
    end
    return run_kernel(min, candidates, is_reduced)
end

# The best `f(x)`, and how far along `items` it is.
function find_best(op, f, items)
    if is_array_work(items) && (T = Core.result_type(f ∘ first, items)) <: Primitive
        isempty(items) && empty_error()
        is_primitive(T) && Core.is_host() && return best_in_one_pass(op, f, items)
        values = vec(dense(collect(Generator(f, items))))
        k = at(best_positions(op, values, (true,)), 1)
        return at(values, k), k
    end
    better(best, next) = beats(op, next[1], best[1]) ? next : best
    return mapfoldl(((k, x),) -> (f(x), k), better, enumerate(items))
end

function best_in_one_pass(op, f, items)
    best, place = f(nth(items, 1)), 1
    best_merit = merit(op, best)
    for k in 2:length(items)
        x = f(nth(items, k))
        merit(op, x) > best_merit && ((best, place, best_merit) = (x, k, merit(op, x)))
    end
    return best, place
end

function find_extreme(op, f, items, dims)
    items isa KeyedItems && return find_extreme(op, f, values(items), dims)
    if dims isa Colon
        value, k = find_best(op, f, items)
        return value, key_at(items, k)
    end
    is_reduced = reduced_dimensions(items, dims)
    has_empty_lanes(items, is_reduced) && empty_error()
    # Julia calls `f` twice to learn its type, which shows if it has effects.
    f === identity || isempty(items) || (f(nth(items, 1)); f(nth(items, 1)))
    mapped = dense(map(f, plain(items)))
    positions = best_positions(op, mapped, is_reduced)
    best = similar_with(map(k -> nth(mapped, k), positions), items)
    return best, map(k -> key_at(items, k), positions)
end

findmax(items; dims=:) = find_extreme(max, identity, items, dims)
findmin(items; dims=:) = find_extreme(min, identity, items, dims)
findmax(f, items; dims=:) = find_extreme(max, f, items, dims)
findmin(f, items; dims=:) = find_extreme(min, f, items, dims)
argmax(items; dims=:) = findmax(items; dims)[2]
argmin(items; dims=:) = findmin(items; dims)[2]
argmax(f, items) = best_item(max, f, items)
argmin(f, items) = best_item(min, f, items)

function best_item(op, f, items)
    is_indexed(items) && !is_computed(items) && return nth(items, find_best(op, f, items)[2])
    better(best, next) = beats(op, next[1], best[1]) ? next : best
    return mapfoldl(x -> (f(x), x), better, items)[2]
end

findmax!(values, indices, A) = find_into!(findmax, values, indices, A)
findmin!(values, indices, A) = find_into!(findmin, values, indices, A)
extrema!(destination, A; keywords...) = extrema!(identity, destination, A; keywords...)

function extrema!(f, destination, A; init::Bool=true)
    spans = reshape(extrema(f, A; dims=lost_to(destination, A)), size(destination))
    return destination .= init ? spans : wider_span.(destination, spans)
end

# The dimensions of `A` that `destination` reduces. One past the last stands for each of the others.
function lost_to(destination, A)
    is_reduced = dimensions_lost_to(destination, A)
    return ntuple(d -> is_reduced[d] ? d : ndims(A) + 1, ndims(A))
end

function find_into!(find, values, indices, A)
    found = find(A; dims=lost_to(values, A))
    return map((to, from) -> overwritten(to, reshape(from, size(to))), (values, indices), found)
end

extrema(items; keywords...) = extrema(identity, items; keywords...)

function extrema(f, items; dims=:, init=NoValue())
    dims isa Colon && !is_array_work(items) &&
        return mapfoldl(x -> (y = f(x); (y, y)), wider_span, items; init)
    dims isa Colon || f === identity || !(init isa NoValue) ||
        visit_lane_starts(f, items, reduced_dimensions(items, dims))
    values = collect(Generator(f, items))
    low = minimum(values; dims, init=init isa NoValue ? init : init[1])
    high = maximum(values; dims, init=init isa NoValue ? init : init[2])
    return dims isa Colon ? (low, high) : similar_with(map(tuple, low, high), items)
end

wider_span(a, b) = (min(a[1], b[1]), max(a[2], b[2]))

# These stop at the first match, so a later element cannot throw.
function find_among(f, items, positions)
    for k in positions
        f(nth(items, k)) && return key_at(items, k)
    end
    return nothing
end

findfirst(f, items) = find_among(f, items, 1:length(items))
findlast(f, items) = find_among(f, items, length(items):-1:1)
findfirst(items) = findfirst(identity, items)
findlast(items) = findlast(identity, items)
findnext(items, start) = findnext(identity, items, start)
findprev(items, start) = findprev(identity, items, start)

function position_of(items, key)
    key isa CartesianIndex && return (checkbounds(items, key); to_linear(size(items), key.I))
    1 <= key <= length(items) || throw(BoundsError(items, key))
    return key
end

function as_key(items, start)
    items isa AbstractArray && ndims(items) != 1 && return start::CartesianIndex{ndims(items)}
    return start isa CartesianIndex ? only(start.I) : Int(start)
end

function findnext(f, items, start)
    key = as_key(items, start)
    key > (key isa Int ? length(items) : CartesianIndex(size(items))) && return nothing
    return find_among(f, items, position_of(items, key):length(items))
end

function findprev(f, items, start)
    key = as_key(items, start)
    key < oneunit(key) && return nothing
    return find_among(f, items, position_of(items, key):-1:1)
end

function indexin(items, among::AbstractArray)
    sought = collect(items)
    is_worth_sorting(among, sought) || return map(x -> findfirst(isequal(x), among), sought)
    order = sortperm(vec(among))
    sorted = vec(among)[order]
    return map(sought) do x
        k = searchsortedfirst(sorted, x)
        k <= length(sorted) && isequal(at(sorted, k), x) ? key_at(among, at(order, k)) : nothing
    end
end

# Whether to sort `among` before looking for each of the items in it.
is_worth_sorting(among, items) = among isa Array && items isa AbstractArray &&
    eltype(among) === eltype(items) && (has_order_key(eltype(among)) || eltype(among) === String) &&
    Core.is_host() && min(length(among), length(items)) > 64

# Distinct elements.

allequal(f, items) = allequal(Generator(f, items))
allunique(f, items) = allunique(Generator(f, items))
allequal(items::Counted) = isempty(items) || all(isequal(first(items)), items)
allunique(t::Tuple) = isempty(t) || (all_of(!isequal(t[1]), tail(t)) & allunique(tail(t)))
allunique(items) = all(is_first_of_kind(vec(collect(items))))

# Each item is made once, and none after the first that differs.
function allequal(items)
    has_length(items) && length(items) <= 1 && return true
    start = iterate(items)
    start === nothing && return true
    next = iterate(items, start[2])
    while next !== nothing
        isequal(next[1], start[1]) || return false
        next = iterate(items, next[2])
    end
    return true
end

function is_first_of_kind(v)
    is_pairwise_first(k) = !any(j -> isequal(at(v, j), at(v, k)), 1:k-1)
    eltype(v) <: AbstractString && return is_first_in_set(v)
    has_order_key(eltype(v)) && !(Core.is_host() && length(v) <= 24) ||
        return tabulate(is_pairwise_first, size(v))
    order = sortperm(v)
    is_new(k) = k == 1 || !isequal(at(v, at(order, k - 1)), at(v, at(order, k)))
    return invpermute!(tabulate(is_new, size(v)), order)
end

# The same for what is host code anyway.
function is_first_in_set(v)
    has_order_key(eltype(v)) && return is_first_of_kind(v)
    seen, is_first = Set{eltype(v)}(), falses(length(v))
    foreach(k -> set_at!(is_first, !in!(at(v, k), seen), k), 1:length(v))
    return is_first
end

# As a `Set` holds it: NaN equals itself, and the two zeros differ.
has_equal(among, x) =
    among isa AbstractArray && !Core.is_host() ? count(isequal(x), among) > 0 : any(isequal(x), among)
has_equal_of_each(among, items) = ask_membership(all, among, items)

function ask_membership(quantifier, among, items)
    is_worth_sorting(among, items) || return quantifier(x -> has_equal(among, x), items)
    sorted = sort(vec(among))
    return quantifier(x -> insorted(x, sorted), items)
end

# Julia makes a `Set` of a collection from this length on, unless it is a range.
is_hashed(among, least) = !(among isa AbstractRange) && has_length(among) && length(among) >= least

issubset(items, among) =
    is_hashed(among, 71) ? has_equal_of_each(replayable(among), items) : all(in(among), items)

function isdisjoint(given_a, given_b)
    a, b = replayable(given_a), replayable(given_b)
    (a isa AbstractRange || b isa AbstractRange) &&
        return b isa AbstractRange ? !any(in(b), a) : !any(in(a), b)
    has_length(a) && has_length(b) && length(b) < length(a) && return have_none_alike(b, a)
    return have_none_alike(a, b)
end

have_none_alike(a, b) =
    has_length(b) && !is_hashed(b, 70) ? !any(in(b), a) : !ask_membership(any, b, a)

issetequal(a, b) = compare_both_ways(&, replayable(a), replayable(b))
compare_both_ways(verdict, a, b) = verdict(has_equal_of_each(b, a), has_equal_of_each(a, b))
const ⊆ = issubset
⊇(a, b) = b ⊆ a
⊈(a, b) = !(a ⊆ b)
⊉(a, b) = !(b ⊆ a)
⊊(a, b) = compare_both_ways(>, replayable(a), replayable(b))
⊋(a, b) = b ⊊ a

issubset(b) = Fix2(issubset, b)
isdisjoint(b) = Fix2(isdisjoint, b)
issetequal(b) = Fix2(issetequal, b)
⊇(b) = Fix2(⊇, b)
⊈(b) = Fix2(⊈, b)
⊉(b) = Fix2(⊉, b)
⊊(b) = Fix2(⊊, b)
⊋(b) = Fix2(⊋, b)

# The length of each of these depends on values, so they run on the host.

findall(f, items) = findall(map(f, plain(items)))
findall(f, items::Union{NamedTuple,KeyedItems}) = [key for (key, x) in pairs(items) if f(x)]
findall(x::Bool) = findall([x])
findall(t::Tuple) = isempty(t) ? Int[] : findall(collect(t))
findall(g::Generator) = findall(collect(g))

findall(mask::AbstractArray) = findall(declared(Bool, map(x -> x::Bool, mask)))

function findall(mask::AbstractArray{Bool})
    found, positions = 0, allocate(Int, (count(mask),))
    for k in 1:length(mask)
        nth(mask, k) && set_at!(positions, k, found += 1)
    end
    return ndims(mask) == 1 ? positions : map(k -> key_at(mask, k), positions)
end

filter(f, A::AbstractArray) = vec(A)[findall(f, vec(A))]
unique(items) = unique(identity, items)

function unique(A::AbstractArray; dims=:)
    dims isa Colon && return unique(identity, A)
    is_same(j, k) = isequal(selectdim(A, dims, j), selectdim(A, dims, k))
    return collect(selectdim(A, dims, findall(k -> !any(j -> is_same(j, k), 1:k-1), axes(A, dims))))
end

unique(f, items) = (v = vec(collect(items)); v[findall(is_first_in_set(map(f, v)))])
union(items...) = unique(vcat(map(vec ∘ collect, items)...))
intersect(items, others...) = kept_if(identity, items, others)
setdiff(items, others...) = kept_if(!, items, others)
symdiff(items) = unique(items)
symdiff(a, b) = vcat(setdiff(a, b), setdiff(b, a))
symdiff(a, b, c, rest...) = intersect(union(a, b, c, rest...), symdiff(symdiff(a, b), c, rest...))
const ∪ = union
const ∩ = intersect

# The distinct items for which `verdict` holds of their being in each of the others.
function kept_if(verdict, given, given_others)
    items, others = replayable(given), map(replayable, given_others)
    T = promote_type(map(eltype ∘ collect, (items, others...))...)
    sets = map(other -> other isa Union{AbstractSet,AbstractRange} ? other : Set(collect(other)), others)
    is_kept(x) = all_of(set -> verdict(has_equal(set, x)), sets)
    return dense(T, filter(is_kept, unique(items)))
end
