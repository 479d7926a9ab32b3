# During the build, these stand in for methods that ask inference for a type, or that are one
# operation on a whole array. Here each element has a type of its own.

tabulated(items::Vector, sizes) = Core.reshape(Core.tabulate(k -> items[k], (length(items),)), sizes)

function gathered(items)
    all = Any[]
    for item in items
        push!(all, item)
    end
    return all
end

function collect(items::Union{Lazy,Tuple,String,AbstractDict,AbstractSet})
    all = gathered(items)
    return tabulated(all, is_indexed(items) ? shape(items) : (length(all),))
end

map(f, v::Vector) = Core.tabulate(k -> f(v[k]), (length(v),))
getindex(v::Vector{T}, r::OrdinalRange{Int}) where {T} = Core.pack(T, ((v[k] for k in r)...,))
getindex(v::Vector{T}, mask::Vector{Bool}) where {T} = Core.pack(T, (v[findall(mask)]...,))
lastindex(v::Vector) = length(v)
isempty(v::Vector) = length(v) == 0
filter(f, v::Vector) = filter!(f, copy(v))
findall(f::Function, v::Union{AbstractVector,Tuple}) = Int[(k for k in 1:length(v) if f(v[k]))...]
findall(mask::AbstractVector{Bool}) = findall(identity, mask)
Tuple(items::Union{Lazy,AbstractArray,AbstractSet,AbstractDict,String}) = (items...,)
assigned_items(v::Vector) = v
assigned_items(items) = items isa AnyTuple || is_indexed(items) ? items : gathered(items)
destructured(items::Union{Tuple,Vector}, k) = items[k]

function findfirst(f::Function, v::Union{AbstractVector,Tuple})
    for k in 1:length(v)
        f(v[k]) && return k
    end
    return nothing
end

function findlast(f::Function, v::Union{AbstractVector,Tuple})
    k = findfirst(f, reverse(v))
    return k === nothing ? k : length(v) + 1 - k
end

function any(f, items)
    for item in items
        f(item) && return true
    end
    return false
end

any(items) = any(identity, items)
all(f, items) = !any(item -> !f(item), items)
all(items) = all(identity, items)
count(f, items) = length(findall(item -> f(item), gathered(items)))
count(items) = count(identity, items)
in(x, items::Union{Vector,Tuple}) = any(item -> item == x, items)
==(a::Vector, b::Vector) = length(a) == length(b) && all(k -> a[k] == b[k], 1:length(a))
isequal(a::Vector, b::Vector) = length(a) == length(b) && all(k -> isequal(a[k], b[k]), 1:length(a))

function join(items, separator="", last_separator=separator)
    text, all = "", gathered(items)
    for k in 1:length(all)
        text = string(text, k == 1 ? "" : k == length(all) ? last_separator : separator, all[k])
    end
    return text
end

function vcat(parts::Union{AbstractVector,Number,Symbol,String,Expr,QuoteNode,Type,Tuple}...)
    all = Any[]
    for part in parts
        part isa AbstractVector ? append!(all, part) : push!(all, part)
    end
    T = promote_type(map(part -> part isa AbstractVector ? eltype(part) : typeof(part), parts)...)
    return Core.pack(T, (all...,))
end

reduce(::typeof(vcat), parts::Vector) = vcat(parts...)

function unique(items)
    kept = items isa AbstractArray ? eltype(items)[] : Any[]
    for item in items
        any(other -> isequal(other, item), kept) || push!(kept, item)
    end
    return kept
end

function sortperm(v::AbstractVector; lt=isless, by=identity, rev=false)
    keys, order = map(by, v), Int[]
    is_before(a, b) = rev ? lt(keys[b], keys[a]) : lt(keys[a], keys[b])
    for k in 1:length(v)
        insert!(order, something(findlast(other -> !is_before(k, other), order), 0) + 1, k)
    end
    return order
end

sort(v::Vector; keywords...) = v[sortperm(v; keywords...)]
sort!(v::Vector; keywords...) = copyto!(v, sort(v; keywords...))

function accumulate(op, items::Union{AbstractVector,Lazy})
    totals = Any[]
    for item in items
        push!(totals, isempty(totals) ? item : op(totals[end], item))
    end
    return tabulated(totals, (length(totals),))
end

cumsum(v::AbstractVector) = accumulate(+, v)
cumprod(v::AbstractVector) = accumulate(*, v)

*(A::Matrix, v::Vector) = [sum(A[i, k] * v[k] for k in eachindex(v, A[i, :])) for i in axes(A, 1)]
*(A::Matrix, B::Matrix) = [(A*B[:, j])[i] for i in axes(A, 1), j in axes(B, 2)]

Dict(pairs::Union{Lazy,Vector}) = Dict(map(pair -> pair[1] => pair[2], (pairs...,)))
Set(items::Union{Lazy,Tuple}) = Set(collect(items))

deepcopy(x) = Core.assemble(typeof(x), map(deepcopy, Core.fields(x)))
deepcopy(x::Union{Number,Symbol,String,Type,Module,Function,GlobalRef,LineNumberNode}) = x
deepcopy(code::Expr) = Expr(code.head, map(deepcopy, code.args)...)
deepcopy(A::Array{T}) where {T} = Core.reshape(Core.pack(T, map(deepcopy, (A...,))), size(A))

add_in_any_order(op, total, x) = op(total, x)
