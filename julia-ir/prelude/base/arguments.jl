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
# their number need not be known at expansion. Others take just one `count` of them.
function splatted_for(f, items, place, count)
    is_known = is_indexed(items) && Core.is_constant(length(items))
    is_known && (length(items) <= MOST_SPREAD || is_unrolled(items)) && return splatted(items)
    f === vcat && return (cat_all(items, 1),)
    f === hcat && return (cat_all(items, 2),)
    (f === cat || f === vect) && return (Splat(items),)
    f in (+, *, push!, pushfirst!) && place > 1 && return (Splat(items),)
    f === string && return (join(items),)
    f in (+, *, max, min) && return (reduce(f, items),)
    (count === nothing || is_known || !is_indexed(items)) && return splatted(items)
    length(items) == count ||
        argument_error("`", f, "` needs ", count, " items from `...` here, not ", length(items))
    return ntuple(k -> nth(items, k), count)
end

# The earlier arguments may have a wider type than the items.
+(total, rest::Splat) = foldl(+, rest.items; init=total)
*(total, rest::Splat) = foldl(*, rest.items; init=total)

push!(v::Vector, rest::Splat) = append!(v, rest.items)
push!(collection, rest::Splat) = fold(push!, collection, collect(rest.items))
push!(s::Set, rest::Splat) = union!(s, collect(rest.items))
pushfirst!(v::Vector, rest::Splat) = prepend!(v, rest.items)
pushfirst!(collection, rest::Splat) = fold(pushfirst!, collection, reverse(vec(collect(rest.items))))

# A keyword that a dictionary has turned out not to have.
struct NoKeyword end

# What `; settings...` passes to a function whose keywords have these names.
function keywords_among(settings::AbstractDict, names)
    count(name -> haskey(settings, name), names) == length(settings) ||
        Core.throw(MethodError(), "a key of this dictionary is no keyword of the function")
    return Core.named_tuple(names, map(name -> get(settings, name, NoKeyword()), names))
end
