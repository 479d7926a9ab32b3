# Result types, checks and defaults of Flux's layers and optimisers.
# Expected values come from layer_details.reference.txt.
using Flux

scaled(w::Vector{Float32}) = (Flux.Scale(w, true, identity)(w), Flux.Scale(w)(w))

function result_types(W::Matrix{Float32}, x::Vector{Float64})
    cell = RNNCell(tanh, W, W, false)
    return Dense(W, false, y -> 0.5y)(x), cell(x)[1], Dropout(0.5)([1, 2])
end

spread_size(x::Array{Float32,3}) =
    size(ConvTranspose((3,), 1 => 1; stride=2, dilation=2, pad=SamePad())(x), 1)

hot(x::Float64, default::Float64) = collect(Flux.onehotbatch([x], [0.0, -0.0, NaN], default))
cold(scores::Vector{Float64}) = Flux.onecold(scores)

one_pixel(x::Array{Float32,3}) = BatchNorm(size(x, 2); active=true, track_stats=false)(x)

function first_steps(eta::Float64)
    wide, half = (w=[0.0],), (w=Float16[1],)
    Flux.update!(Flux.setup(Descent(), wide), wide, (w=[1e9],))
    Flux.update!(Flux.setup(Adam(eta), half), half, (w=Float16[0],))
    return wide.w .+ 1e8, Float32.(half.w)
end

#? scaled(Float32[2, 3])
#? result_types(Float32[1 0; 0.5 -1], [0.25, 0.5])
#? spread_size(ones(Float32, 4, 1, 1))
#? hot(-0.0, 0.0)
#? hot(NaN, 0.0)
#? hot(5.0, -0.0)
#? hot(0.0, 5.0)
#? cold([1.0, 3.0])
#? cold([1.0, NaN])
#? one_pixel(data(Float32, 2, 2, 1))
#? one_pixel(data(Float32, 1, 2, 1))
#? first_steps(0.1)
#? first_steps(-0.1)
