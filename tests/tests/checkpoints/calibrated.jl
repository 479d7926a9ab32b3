struct Calibrated
    weight::Vector{Float32}
    scale::Float32
    offset::Int
    is_negated::Bool
    extras::Tuple{ComplexF64,UInt8}
    kept::Int
end

initial() = Calibrated(Float32[1, 1], 1f0, 0, false, (0.0im, 0x01), 2)

function (model::Calibrated)(x)
    y = model.scale .* model.weight .* x .+ model.offset
    return (model.is_negated ? -y : y)[1:model.kept]
end
