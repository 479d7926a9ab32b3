mutable struct Cell
    centre::NTuple{2,Float64}
    half::Float64
    mass::Float64
    moment::NTuple{2,Float64}
    children::Vector{Cell}
end

Cell(centre, half) = Cell(centre, half, 0.0, (0.0, 0.0), Cell[])
quadrant(cell, p) = cell.children[1+(p[1]>cell.centre[1])+2(p[2]>cell.centre[2])]

function add!(cell, p)
    if cell.mass == 1
        h = cell.half / 2
        for dy in (-h, h), dx in (-h, h)
            push!(cell.children, Cell(cell.centre .+ (dx, dy), h))
        end
        add!(quadrant(cell, cell.moment), cell.moment)
    end
    cell.mass > 0 && add!(quadrant(cell, p), p)
    cell.mass += 1
    cell.moment = cell.moment .+ p
    return nothing
end

function potential(cell, p)
    cell.mass == 0 && return 0.0
    distance = sqrt(sum(abs2, cell.moment ./ cell.mass .- p) + 1e-6)
    (isempty(cell.children) || 2cell.half < 0.5distance) && return -cell.mass / distance
    total = 0.0
    for child in cell.children
        total += potential(child, p)
    end
    return total
end

function barnes_hut(x::Vector{Float64}, y::Vector{Float64})
    root = Cell((0.5, 0.5), 0.5)
    foreach(p -> add!(root, p), zip(x, y))
    return sum(potential(root, p) for p in zip(x, y))
end

inputs() = (rand(50_000), rand(50_000))
