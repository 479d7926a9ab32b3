# Recurrent cells, which take one step, and the layers that run them along a sequence.

export RNNCell, LSTMCell, GRUCell, GRUv3Cell, RNN, LSTM, GRU, GRUv3, Recurrence

function cell_weights((inputs, outputs), gates; init_kernel=glorot_uniform,
        init_recurrent_kernel=glorot_uniform, bias=true)
    Wi = init_kernel(gates * outputs, inputs)
    return Wi, init_recurrent_kernel(gates * outputs, outputs),
        create_bias(Wi, bias, gates * outputs)
end

# The k-th of `count` equal bands of rows.
function band(A::AbstractVecOrMat, k, count)
    height = size(A, 1) ÷ count
    return collect(selectdim(A, 1, (1:height) .+ (k - 1) * height))
end
band(bias::Bool, k, count) = bias

initialstates(cell) = zeros(eltype(cell.Wh), size(cell.Wh, 2))

struct RNNCell{F,I,H,V}
    σ::F
    Wi::I
    Wh::H
    bias::V
end

RNNCell(sizes::Pair, σ=tanh; keywords...) = RNNCell(σ, cell_weights(sizes, 1; keywords...)...)

function (cell::RNNCell)(x::AbstractVecOrMat, h::AbstractVecOrMat=initialstates(cell))
    next = cell.σ.(weigh(cell.Wi, x) .+ cell.Wh * h .+ cell.bias)
    return next, next
end

struct LSTMCell{I,H,V}
    Wi::I
    Wh::H
    bias::V
end

LSTMCell(sizes::Pair; keywords...) = LSTMCell(cell_weights(sizes, 4; keywords...)...)
initialstates(cell::LSTMCell) = ntuple(_ -> zeros(eltype(cell.Wh), size(cell.Wh, 2)), 2)

function (cell::LSTMCell)(x::AbstractVecOrMat, (h, c)=initialstates(cell))
    gates = weigh(cell.Wi, x) .+ cell.Wh * h .+ cell.bias
    input, forget, candidate, output = ntuple(k -> band(gates, k, 4), 4)
    memory = σ.(forget) .* c .+ σ.(input) .* tanh.(candidate)
    next = σ.(output) .* tanh.(memory)
    return next, (next, memory)
end

struct GRUCell{I,H,V}
    Wi::I
    Wh::H
    b::V
end

GRUCell(sizes::Pair; keywords...) = GRUCell(cell_weights(sizes, 3; keywords...)...)

function (cell::GRUCell)(x::AbstractVecOrMat, h::AbstractVecOrMat=initialstates(cell))
    from_input, from_state = weigh(cell.Wi, x) .+ cell.b, cell.Wh * h
    reset, update = ntuple(k -> σ.(band(from_input, k, 3) .+ band(from_state, k, 3)), 2)
    candidate = tanh.(band(from_input, 3, 3) .+ reset .* band(from_state, 3, 3))
    next = (1 .- update) .* candidate .+ update .* h
    return next, next
end

struct GRUv3Cell{I,H,V,C}
    Wi::I
    Wh::H
    b::V
    Wh_h̃::C
end

function GRUv3Cell(sizes::Pair; init_recurrent_kernel=glorot_uniform, keywords...)
    weights = cell_weights(sizes, 3; init_recurrent_kernel, keywords...)
    return GRUv3Cell(weights..., init_recurrent_kernel(sizes.second, sizes.second))
end

function (cell::GRUv3Cell)(x::AbstractVecOrMat, h::AbstractVecOrMat=initialstates(cell))
    from_input, from_state = weigh(cell.Wi, x) .+ cell.b, cell.Wh * h
    reset, update = ntuple(k -> σ.(band(from_input, k, 3) .+ band(from_state, k, 3)), 2)
    candidate = tanh.(band(from_input, 3, 3) .+ cell.Wh_h̃ * (reset .* h))
    next = (1 .- update) .* candidate .+ update .* h
    return next, next
end

# The sequence runs along dimension 2. The first step comes before the loop, since it gives the
# state its batch size.
function scan_cell(cell, xs, state, returns_state)
    step(t, state) = cell(collect(selectdim(xs, 2, t)), state)
    y, carried = step(1, state)
    ys = similar(y, size(y, 1), size(xs, 2), tail(size(y))...)
    selectdim(ys, 2, 1) .= y
    for t in 2:size(xs, 2)
        y, carried = step(t, carried)
        selectdim(ys, 2, t) .= y
    end
    return returns_state ? (ys, carried) : ys
end

abstract type Sequential{returns_state} end

initialstates(layer::Sequential) = initialstates(layer.cell)
(layer::Sequential{returns_state})(xs::AbstractArray,
    state=initialstates(layer)) where {returns_state} =
    scan_cell(layer.cell, xs, state, returns_state)

struct Recurrence{S,M} <: Sequential{S}
    cell::M
end
Recurrence(cell; return_state=false) = Recurrence{return_state,typeof(cell)}(cell)

struct RNN{S,M} <: Sequential{S}
    cell::M
end
RNN(cell; return_state=false) = RNN{return_state,typeof(cell)}(cell)
RNN(sizes::Pair, σ=tanh; return_state=false, keywords...) =
    RNN(RNNCell(sizes, σ; keywords...); return_state)

struct LSTM{S,M} <: Sequential{S}
    cell::M
end
LSTM(cell; return_state=false) = LSTM{return_state,typeof(cell)}(cell)
LSTM(sizes::Pair; return_state=false, keywords...) =
    LSTM(LSTMCell(sizes; keywords...); return_state)

struct GRU{S,M} <: Sequential{S}
    cell::M
end
GRU(cell; return_state=false) = GRU{return_state,typeof(cell)}(cell)
GRU(sizes::Pair; return_state=false, keywords...) = GRU(GRUCell(sizes; keywords...); return_state)

struct GRUv3{S,M} <: Sequential{S}
    cell::M
end
GRUv3(cell; return_state=false) = GRUv3{return_state,typeof(cell)}(cell)
GRUv3(sizes::Pair; return_state=false, keywords...) = GRUv3(GRUv3Cell(sizes; keywords...); return_state)
