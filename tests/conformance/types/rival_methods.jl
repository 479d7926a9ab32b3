# Julia's verdict on overlapping methods: 1 or 2, or 0 if the call is ambiguous.
choice(f, args...) = applicable(f, args...) ? f(args...) : 0

f1(::Int...) = 1; f1(::Union{Int,Float64}, ::Union{Int,Float64}) = 2
f2(::Array{Int}) = 1; f2(::Vector) = 2
f3(::Vector...) = 1; f3(::Array{Int}) = 2
f4(::AbstractVector, rest...) = 1; f4(::AbstractArray{Int}, ::T) where {T} = 2
f5(::Array{Int}, ::Int) = 1; f5(::Vector, ::Number...) = 2
f6(::Vector{T}) where {T<:Real} = 1; f6(::Array{Int}) = 2

verdicts(v::Vector{Int}) =
    [choice(f1, 1, 1), choice(f2, v), choice(f3, v), choice(f4, v, 1), choice(f5, v, 1), choice(f6, v)]
#? verdicts([1])
