# A user's array type decides its results' type and its bounds, and is written element by element.
struct Ring{T,N} <: AbstractArray{T,N}
    slots::Array{T,N}
end
Base.size(r::Ring) = size(r.slots)
Base.IndexStyle(::Type{<:Ring}) = IndexLinear()
Base.getindex(r::Ring, i::Int) = r.slots[mod1(i, length(r.slots))]
Base.setindex!(r::Ring, x, i::Int) = (r.slots[mod1(i, length(r.slots))] = x)
Base.similar(::Ring, ::Type{T}, sizes::Dims) where {T} = Ring(zeros(T, sizes))
Base.checkbounds(::Type{Bool}, ::Ring{T,1}, i) where {T} = true

struct Backwards <: AbstractVector{Float64}
    v::Vector{Float64}
end
Base.size(b::Backwards) = size(b.v)
Base.getindex(b::Backwards, i::Int) = b.v[end+1-i]

struct Mirror <: AbstractMatrix{Float64}
    upper::Matrix{Float64}
end
Base.size(m::Mirror) = size(m.upper)
Base.getindex(m::Mirror, i::Int, j::Int) = m.upper[min(i, j), max(i, j)]
Base.setindex!(m::Mirror, x, i::Int, j::Int) = (m.upper[min(i, j), max(i, j)] = x)

function stays_a_ring(A::Matrix{Float64})
    r = Ring(A)
    results = (reverse(r), sum(r; dims=1), cumsum(r; dims=2), [r r], [A r], r .+ 1, zero(r),
        permutedims(r), copy(view(r, :, 1)), sort(r[:, 1]), empty(r[:, 1]))
    return map(x -> x isa Ring, results)
end

around(v::Vector{Float64}) = collect(Ring(v)[3:6])
unprotected(v::Vector{Float64}) = (w = copy(v); w .= Backwards(w); w)

function mirrored(A::Matrix{Float64})
    m = Mirror(copy(A))
    m[2, 1:1] = [8.0]
    m .= m .+ 1
    return collect(m)
end

#? stays_a_ring([4.0 1; 3 5])
#? around([1.0, -2.0, 3.0, 0.5])
#? unprotected([1.0, -2.0, 3.0, 0.5])
#? mirrored([4.0 1; 3 5])
