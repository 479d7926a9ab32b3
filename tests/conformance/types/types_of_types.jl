# A union and a type with free parameters are no `DataType`s.
kind(::DataType) = 1
kind(::Union) = 2
kind(::UnionAll) = 3
kind(_) = 4
alike(::T, ::T) where {T} = true
alike(_, _) = false

kinds(n::Int) = map(kind, (Int, Union{Int,Nothing}, Vector, Vector{Int}, Tuple, Union{}, n))
tests(n::Int) = typeof(Vector) === UnionAll, typeof(Union{Int,Bool}) === Union,
    typeof(Vector) === DataType, typeof(Union{}) === DataType, Array isa UnionAll, Int isa Union,
    UnionAll <: Type, alike(Vector, Matrix), alike(Vector, Int), alike(Int, Bool)

#? kinds(1)
#? tests(1)
