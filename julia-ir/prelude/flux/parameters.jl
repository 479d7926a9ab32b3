# Walks over all of a model: its precision, its state, and its layers' modes.

using BFloat16s

export bf16, BFloat16, cpu, cpu_device, f16, f32, f64, fmap, get_device, gpu, gpu_device, testmode!,
    trainmode!

public loadmodel!, outputsize, params, state

# In an array of layers, the `false` of a missing bias is no constant for the constructor to test.
function Functors.with_fields(layer::Union{Dense,Scale}, (weight, bias, σ))
    is_checked = weight isa AbstractArray && (bias isa AbstractArray || Core.is_constant(bias))
    construct = Core.without_parameters(typeof(layer))
    return is_checked && applicable(construct, weight, bias, σ) ? construct(weight, bias, σ) :
        Core.rebuild(layer, (weight, bias, σ))
end

Functors.with_fields(layer::Sequential{returns_state}, (cell,)) where {returns_state} =
    Core.without_parameters(typeof(layer))(cell; return_state=returns_state)

# The device is chosen from Rust, for the whole process.
cpu(model) = model
gpu(model) = model
cpu_device() = cpu
gpu_device() = gpu
get_device() = gpu
get_device(::AbstractString) = gpu

in_precision(T, model) =
    fmap(x -> is_parameter(x) ? convert(AbstractArray{eltype(x) <: Real ? T : Complex{T}}, x) : x, model)
bf16(model) = in_precision(BFloat16, model)
f16(model) = in_precision(Float16, model)
f32(model) = in_precision(Float32, model)
f64(model) = in_precision(Float64, model)

# The blocks lie along the inputs of a product, which for an `Embedding` is that with its transpose.
XLA.quantized_layer(narrow, layer::Embedding) = Embedding(narrow(layer.weight))
XLA.quantized_layer(narrow, layer::Dense) =
    Dense(transpose(narrow(transpose(layer.weight))), layer.bias, layer.σ)

params(model) = trainables(model)

state(model) =
    fmapstructure(x -> x isa Union{AbstractArray,Number,Nothing,AbstractString,Symbol} ? x : (), model)

loadmodel!(model, source) = (load_parts!(model, source, new_walk()); model)

function load_parts!(target, source, walk)
    target isa Turned && !(source isa AbstractArray) && return load_parts!(parent(target), source.parent, walk)
    if holds_layers(target)
        length(target) == length(source) ||
            argument_error("a model of ", length(target), " layers cannot load ", length(source))
        foreach((ours, theirs) -> load_parts!(ours, theirs, walk), target, source)
    elseif is_leaf(target)
        load_leaf!(target, source, walk)
    else
        names = filter(key -> is_child(target, key), child_keys(target))
        given = filter(key -> is_child(source, key), child_keys(source))
        names == given || argument_error("a layer with the parts ", names, " cannot load ", given)
        foreach(key -> load_parts!(getfield(target, key), getfield(source, key), walk), names)
    end
    return nothing
end

# A missing bias is `false`, which stands for zeros.
function load_leaf!(target, source, walk)
    target isa AbstractArray || source isa AbstractArray || return nothing
    target === false && return nothing
    target isa AbstractArray && (source isa AbstractArray || source === false) ||
        error("a ", typeof(source), " cannot be loaded in the place of a ", typeof(target))
    source isa Bool || size(source) == size(target) ||
        dimension_mismatch("an array of size ", size(target), " cannot load the size ", size(source))
    is_first_visit(walk, target) || all(isequal.(target, eltype(target).(source))) ||
        error("tied weights cannot load different arrays")
    target .= source
    return nothing
end

# Only the size of the result is used, so a module computes nothing.
function outputsize(model, sizes::Tuple...; padbatch=false)
    inputs = map(one -> ones32(one..., (padbatch ? (1,) : ())...), sizes)
    copied = testmode!(deepcopy(model isa Tuple ? Chain(model) : model))
    return size(copied(length(inputs) == 1 ? inputs[1] : inputs))
end

# What `_` stands for in `@autosize`.
Base.automatic_size(layer, x) =
    layer in (Dense, Embedding, LayerNorm) ? size(x, 1) : size(x, max(ndims(x) - 1, 1))

# Each maker takes the input of its layer. Outside a `Chain`, all get the same.
function Base.sized_layers(container, x, makers...)
    container === Chain || return container(map(make -> make(x), makers)...)
    layers, _ = fold_tuple(((), x), makers) do (made, input), make
        layer = make(input)
        ((made..., layer), testmode!(deepcopy(layer))(input))
    end
    return Chain(layers)
end

testmode!(model) = testmode!(model, true)
trainmode!(model, mode=true) = testmode!(model, mode isa Bool ? !mode : mode)

# `nothing` leaves it to `gradient`.
checked_mode(mode) = mode isa Union{Bool,Nothing} ? mode :
    mode === :auto ? nothing : argument_error("a mode is `true`, `false`, `nothing` or `:auto`")

function testmode!(model, mode)
    is_testing = checked_mode(mode)
    parts = holds_layers(model) ? model : is_leaf(model) ? () : trainable(model)
    foreach(part -> testmode!(part, is_testing), parts)
    return model
end

function testmode!(layer::Union{Dropout,AlphaDropout,BatchNorm,InstanceNorm}, mode)
    is_testing = checked_mode(mode)
    layer.active = is_testing === nothing ? nothing : !is_testing
    return layer
end
