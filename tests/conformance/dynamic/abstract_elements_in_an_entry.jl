# Nothing here is resized, so each array starts out with the type of its elements.
abstract type Force end
struct Spring <: Force; k::Float64; end
struct Drag <: Force; c::Float64; end
strength(s::Spring) = s.k
strength(d::Drag) = -d.c

total(forces::Vector{Force}) = sum(strength, forces)
total(other) = 0.0
by_dispatch(x::Float64) = total([Spring(x), Drag(0.5)]), total(Force[Spring(x)]), total([Spring(x)])

abstract type Shape end
struct Disc <: Shape; r::Float64; end
viewed(::AbstractVector{Shape}) = 1
viewed(other) = 2
through_a_view(x::Float64) = viewed(view(Shape[Disc(x)], 1:1))

abstract type Token end
struct Word <: Token; n::Float64; end
counted(; tokens::Vector{Token}) = length(tokens)
as_a_keyword(x::Float64) = counted(tokens=Token[Word(x)])

abstract type Part end
struct Bolt <: Part; n::Float64; end
function converted(x::Float64)
    parts = Part[Bolt(x)]
    convert(Vector{Bolt}, parts)[1] = Bolt(0.0)
    return parts[1].n
end

abstract type Cell end
struct Wall <: Cell; n::Float64; end
struct Door <: Cell; n::Float64; end
function stored(x::Float64)
    cells = Cell[Wall(1.0), Wall(2.0)]
    cells[1] = Door(x)
    return cells[1].n + cells[2].n
end

abstract type Move end
struct Left <: Move; n::Float64; end
struct Right <: Move; n::Float64; end
is_general(::Vector{T}) where {T} = T == Move
comprehended(x::Float64) = is_general([isodd(i) ? Left(x) : Right(x) for i in 1:2])

#? by_dispatch(2.0)
#? through_a_view(1.0)
#? as_a_keyword(1.0)
#? converted(3.0)
#? stored(3.0)
#? comprehended(1.0)
