# Other forms for the arguments and results of users' calls. Inference asks these questions.

# Whether `f` takes a tuple for a vector literal at `place`: a position, or a keyword's name.
# A tuple's values can be known at expansion, and its elements may differ in size.
function accepts_literal(f, place, earlier...)
    place === :dims && return f in (sum, prod, maximum, minimum, extrema, count, any, all, reduce,
        mapreduce, findmax, findmin, argmax, argmin, mapslices, cat)
    (place === :inner || place === :outer) && return f === repeat
    place === 3 && f === permutedims! && return true
    place === 2 || return false
    return f === permutedims || f === PermutedDimsArray ||
           f === reduce && (earlier[1] === vcat || earlier[1] === hcat)
end

# What `f(subject)` gives the user, where `f` measures and the library's own measure is `result`.
result_for_user(f, result, subject) = result

# Any number of arguments, in one.
struct Splat{I}
    items::I
end

# More arguments would only slow the build.
const MOST_SPREAD = 32

# What `items...` passes to `f`. Some functions can be given the items already combined, so that
# their number need not be known at expansion. For others, the run chooses among `form.counts` of
# them, or the user's method collects all but the first `form.least`.
# `leading` has the first argument, if one comes before them.
function splatted_for(f, items, form, leading...)
    is_known = has_known_length(items)
    is_known && (length(items) <= MOST_SPREAD || is_unrolled(items)) && return splatted(items)
    is_indexed(items) || applicable(iterate, items) || no_method(iterate, items)
    f === vcat && return (cat_all(items, 1),)
    f === hcat && return (cat_all(items, 2),)
    (f === cat || f === vect) && return (Splat(items),)
    (f in (+, *) && !isempty(leading) || f === getindex && leading isa Tuple{Type}) && return (Splat(items),)
    f in (push!, pushfirst!) && !isempty(leading) && form.least === nothing &&
        applicable(f, leading[1], EachOf(), items) && return (EachOf(), vec(collect(items)))
    f === string && !has_own_string(items) && return (join(items),)
    f in (+, *, max, min) && return (reduce(f, items),)
    (f === print || f === println) && !(item_type(items) <: IO) &&
        return (joined_text(items, made(""), made(""), leading isa Tuple{IO} ? properties(leading[1]) : (;)),)
    is_known && return splatted(items)
    (f === tuple || form.is_alone && (f === zip || f === product)) && return (Splat(items),)
    v = items isa Union{AbstractArray,LongTuple} ? items : long_tuple(items)
    T = Core.result_type(v -> nth(v, 1), v)
    is_associative(f, T) && !(leading isa Tuple{Function}) && return folded_arguments(f, v)
    isempty(form.counts) && form.least === nothing && return splatted(items)
    return counted_arguments(f, v, form.least, form.counts...)
end

counted_arguments(f, items, least, count, others...) =
    length(items) == count ? ntuple(k -> nth(items, k), count) : counted_arguments(f, items, least, others...)

function counted_arguments(f, items, least)
    least !== nothing && length(items) >= least ||
        argument_error("`", f, "` cannot take ", length(items), " items from `...` here")
    return (ntuple(k -> nth(items, k), least)..., more_arguments(items, least))
end

zip(rows::Splat) = unzipped(vec(collect(rows.items)))
product(factors::Splat) = LongProduct(map(in_a_row, vec(collect(factors.items))))

is_associative(f, T) =
    f in (gcd, lcm, &, |, xor) ? T <: Union{Bool,BitInteger,WideInteger,BigInt} :
    f in (union, intersect) ? T <: Union{Set,BitSet,AbstractVector} :
    f === joinpath ? T <: AbstractString :
    f === merge ? T <: Dict : f === kron && T <: AbstractArray

# At most two, with the same result as all of them.
function folded_arguments(f, items)
    count = length(items)
    count == 0 && return ()
    count == 1 && return (nth(items, 1),)
    return (mapfoldl(k -> nth(items, k), f, 1:count-1), nth(items, count))
end

# The earlier arguments may have a wider type than the items.
+(total, rest::Splat) = foldl(+, rest.items; init=total)
*(total, rest::Splat) = foldl(*, rest.items; init=total)

# Stands before a vector of arguments. A user's method for one item cannot take the two for one.
struct EachOf end

function push!(collection, ::EachOf, items, rest...)
    collection isa Vector ? append!(collection, items) : foreach(x -> push!(collection, x), items)
    return isempty(rest) ? collection : push!(collection, rest...)
end

function pushfirst!(collection, ::EachOf, items, rest...)
    isempty(rest) || pushfirst!(collection, rest...)
    foreach(x -> pushfirst!(collection, x), reverse(items))
    return collection
end

# `string` of a single item would call the user's method, which `join` does not.
has_own_string(items) =
    Val{true} <: Core.result_type(x -> Val(Core.calls_user_method(string, first(x))), items)

# A keyword that a dictionary has turned out not to have.
struct NoKeyword end

# What `; settings...` passes to a function whose keywords have these names.
function keywords_among(settings::AbstractDict, names)
    count(name -> haskey(settings, name), names) == length(settings) ||
        Core.throw(MethodError(), "a key of this dictionary is no keyword of the function")
    return Core.named_tuple(names, map(name -> get(settings, name, NoKeyword()), names))
end
