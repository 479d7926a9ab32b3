# Reverse-mode differentiation, with Zygote's interface.

using ChainRulesCore

export gradient, withgradient, pullback, jacobian, withjacobian, hessian, diaghessian, pushforward,
    Params, rrule_via_ad

# An argument in a form whose floats are its own elements, and nothing else.
prepared(x) = x
prepared(x::Union{Tuple,NamedTuple}) = map(prepared, x)
prepared(x::Real) = x isa Primitive || !is_library_number(x) ? x : float(x)
prepared(z::Complex) = float(z)
prepared(A::Array) = eltype(A) <: Complex{<:Integer} ? float(A) : A
prepared(A::AbstractArray) = is_densified(A) ? dense(A) : A

is_library_number(x) = x isa Union{Rational,AbstractIrrational}
is_densified(A) = A isa Union{AbstractRange,SubArray,ReshapedArray,PermutedDimsArray} ||
                  eltype(A) <: BitInteger

# Makes what was written to a prepared argument reach the storage that it views.
write_back!(x, copy) = nothing
write_back!(x::Union{Tuple,NamedTuple}, copy) = map(write_back!, x, copy)

function write_back!(A::AbstractArray, copy)
    is_copied = !(A isa Union{Array,AbstractRange}) && is_densified(A)
    is_copied && assign!(A, copy)
end

# The gradient of a wrapped array is an array, not a named tuple of the wrapper's fields.
projected(x, dx) = dx
projected(x::Tuple, dx::Tuple) = map(projected, x, dx)
projected(x, dx::NamedTuple) =
    Core.named_tuple(keys(dx), map(projected, Core.fields(x), values(dx)))

projected(::LongTuple, dx::NamedTuple) = dx.items === nothing ? nothing : LongTuple(dx.items)

function projected(table::Dict, dx::NamedTuple)
    dx.vals === nothing && return nothing
    held = (k for k in 1:table.used if table.hashes[k] != 0)
    return Dict(table.keys[k] => projected(table.vals[k], dx.vals[k]) for k in held)
end

function projected(A::AbstractArray, dx::NamedTuple)
    inner = projected(getfield(A, 1), dx[1])
    A isa RowVector && return turn(A)(inner)
    A isa Turned && return dense(turn(A)(inner))
    A isa ReshapedArray && return reshape(inner, size(A))
    has_distinct_elements = A isa SubArray && all_of(i -> i isa Union{Int,AbstractRange}, A.indices)
    has_distinct_elements && return inner[A.indices...]
    is_plain_wrapper = nfields(A) == 1 && typeof(inner) === typeof(getfield(A, 1))
    is_plain_wrapper && return Core.rebuild(A, (inner,))
    return unsupported(
        string("the gradient with respect to a ", typeof(A)), "pass an `Array`, and wrap it inside")
end

struct ZygoteRuleConfig <: RuleConfig{Union{HasReverseMode,NoForwardsMode}} end

function ChainRulesCore.rrule_via_ad(::ZygoteRuleConfig, f, arguments...; keywords...)
    value, back = pullback((g, given...) -> g(given...; keywords...), f, arguments...)
    return value, dy -> map(as_tangent, (f, arguments...), back(dy))
end

function pullback(f, arguments...)
    # For each kind of rule: its function, what that takes before the call, and how it is applied.
    Core.use_rules((declared_rule, (), apply_declared_rule), (rrule, (ZygoteRuleConfig(),), apply_rule),
        (rrule, (), apply_rule))
    given = prepared(arguments)
    value, tape, are_written = Core.record(f, given)
    map((x, copy, is_written) -> is_written && write_back!(x, copy), arguments, given, are_written)
    # The caller may write to the value before it calls the pullback.
    kept = snapshot(value)
    back(y, dy) = projected(given, Core.backward(unpaired(paired(y, dy))..., tape))
    return value, dy -> pulled_back(back, kept, dy)
end

# ForwardDiff extends it.
pulled_back(back, y, dy) = back(y, dy)

snapshot(x) = x
snapshot(A::AbstractArray) = collect(A)
snapshot(x::Union{Tuple,NamedTuple}) = map(snapshot, x)

sensitivity(y::Real) = one(float(y))
sensitivity(y::Complex) = Core.refuse(
    "the output is complex, so the gradient is not defined",
    "return a real scalar, such as `abs2(z)`")
sensitivity(y) = Core.refuse(
    string("the output should be a scalar for its gradient to be defined, but it is a ", typeof(y)),
    "reduce it with `sum`, or use `jacobian` or `pullback`")

gradient(f, arguments...) = with_layer_lists(local_gradient, unlisted, f, arguments)

withgradient(f, arguments...) = with_layer_lists(local_withgradient,
    (given, found) -> (val=found.val, grad=unlisted(given, found.grad)), f, arguments)

function local_gradient(f, arguments...)
    Core.local_tape()
    value, back = pullback(f, arguments...)
    return back(sensitivity(value))
end

# Only the first element of a tuple is differentiated, and the others are passed along.
function local_withgradient(f, arguments...)
    Core.local_tape()
    value, back = pullback(f, arguments...)
    value isa Union{Tuple,NamedTuple} || return (val=value, grad=back(sensitivity(value)))
    seeds = ntuple(k -> k == 1 ? sensitivity(value[1]) : nothing, length(value))
    return (val=value, grad=back(value isa Tuple ? seeds : Core.named_tuple(keys(value), seeds)))
end

Base.adjoint(f::Function) = x -> gradient(f, x)[1]

jacobian(f, arguments...) = withjacobian(f, arguments...).grad

function withjacobian(f, arguments...)
    Core.local_tape()
    value, back = pullback((given...) -> as_vector(f(given...)), arguments...)
    eltype(value) <: Real || Core.refuse(
        string("`jacobian` needs real outputs, but they are of type ", eltype(value)),
        "return the real and the imaginary parts in one array")
    T, count = tangent_eltype(eltype(value)), length(value)
    basis(k) = tabulate(j -> T(j == k), (count,))
    function block(position)
        x = arguments[position]
        x isa Union{Number,AbstractArray{<:Number}} || return nothing
        S = promote_type(float(eltype(value)), float(eltype(x)))
        row(dx) = dx === nothing ? zeros(S, length(x)) : as_vector(dx)
        rows = tabulate(k -> row(back(basis(k))[position]), (count,))
        matrix = tabulate((k, j) -> convert(S, at(at(rows, k), j)), (count, length(x)))
        return x isa Number ? vec(matrix) : matrix
    end
    return (val=value, grad=ntuple(block, length(arguments)))
end

as_vector(x::Number) = [x]
as_vector(A::AbstractArray) = vec(dense(A))
as_vector(x) = Core.refuse(
    string("`jacobian` needs a function that returns an array or a number, not a ", typeof(x)),
    "join the parts with `vcat`")

gradient_or_zero(f, x) = (dx = gradient(f, x)[1]; dx === nothing ? float(zero(x)) : dx)

hessian(f, x::Number) = gradient_or_zero(y -> gradient_or_zero(f, y), float(x))
hessian(f, x::AbstractArray) = jacobian(y -> gradient_or_zero(f, y), float(x))[1]
hessian_reverse(f, x) = hessian(f, x)

function diaghessian(f, arguments...)
    function diagonal(position)
        x = arguments[position]
        x isa Union{Number,AbstractArray{<:Number}} || return nothing
        H = hessian(y -> f(ntuple(k -> k == position ? y : arguments[k], length(arguments))...), x)
        return x isa Number ? H : reshape(tabulate(k -> at(H, k, k), (length(x),)), size(x))
    end
    return ntuple(diagonal, length(arguments))
end

ignore(f) = ignore_derivatives(f)
dropgrad(x) = Core.ignore(x)
isderiving() = Core.is_differentiating()
checkpointed(f, arguments...) = f(arguments...)
forwarddiff(f, x) = f(x)

function hook(f, x)
    Core.is_differentiating() || return x
    x isa Union{HardwareFloat,Array{<:HardwareFloat}} || return unsupported(
        string("`hook` on a ", typeof(x)), "hook a float, or an `Array` of floats")
    return Core.custom_rule(x, dx -> unpaired(paired(x, f(dx))))
end

# Gradients pass through mutation, so a buffer is only an array.
Buffer(A::AbstractArray, details...) = similar(A, details...)
