# An array has its declared element type, whatever it holds. Each question has a type of its own.

abstract type Force end
struct Spring <: Force; k::Float64; end
struct Drag <: Force; c::Float64; end
kind(::Vector{Force}) = "forces"
kind(other) = "other"
println(kind([Spring(1.0), Drag(0.1)]), kind(Force[Spring(1.0)]), kind([Spring(1.0)]))

abstract type Shape end
struct Disc <: Shape; r::Int; end
kind(::Vector{Disc}) = "discs"
println(kind(Shape[Disc(1)]), kind([Disc(1)]))

abstract type Token end
struct Word <: Token; n::Int; end
is_general(::Vector{T}) where {T} = T == Token
println(is_general(Token[Word(1)]), is_general([Word(1)]))

abstract type Move end
struct Left <: Move; n::Int; end
struct Right <: Move; n::Int; end
kind(::Vector{Move}) = "moves"
println(kind([isodd(i) ? Left(i) : Right(i) for i in 1:2]))

abstract type Part end
struct Bolt <: Part; n::Int; end
struct Crate{T}; parts::Vector{T}; end
kind(::Crate{Part}) = "crate"
println(kind(Crate(Part[Bolt(1)])), kind(Crate([Bolt(1)])))

abstract type Cell end
struct Wall <: Cell; n::Int; end
struct Door <: Cell; n::Int; end
function replaced()
    cells = Cell[Wall(1), Wall(2)]
    cells[1] = Door(3)
    return cells[1].n + cells[2].n
end
println(replaced())

abstract type Note end
struct Rest <: Note; n::Int; end
println(Note[Rest(1)])

kind(::Vector{Function}) = "functions"
println(kind([sin, cos]))

function stored()
    v = Integer[1, 2]
    v[1] = 0x02
    return v[1]
end
println(repr(stored()))

mixed = Union{Int,Float64}[1 2.5; 3 4]
println(sum(mixed * mixed), " ", sum(mixed; dims=1) == [4 6.5])
