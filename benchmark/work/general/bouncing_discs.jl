mutable struct Disc
    x::Float64
    y::Float64
    vx::Float64
    vy::Float64
end

function bouncing_discs(start::Matrix{Float64}, steps::Int)
    discs = [Disc(c[1], c[2], 0.0, 0.0) for c in eachcol(start)]
    for _ in 1:steps
        for i in eachindex(discs), j in i+1:length(discs)
            a, b = discs[i], discs[j]
            dx, dy = a.x - b.x, a.y - b.y
            r = sqrt(dx^2 + dy^2)
            r < 0.1 || continue
            force = 1e-3 * (0.1 - r) / r
            a.vx += force * dx
            a.vy += force * dy
            b.vx -= force * dx
            b.vy -= force * dy
        end
        for disc in discs
            disc.x += 0.01 * disc.vx
            disc.y += 0.01 * disc.vy
        end
    end
    return sum(disc.vx^2 + disc.vy^2 for disc in discs)
end

inputs() = (rand(2, 500), 400)
