# Types, identity, functions as values, and what syntax is lowered to.

# The compiler gives this its meaning.
abstract type Vararg end

const Math = Base

const Int = Int64
const UInt = UInt64
const NTuple = Tuple{Vararg{T,N}} where {N,T}
const Dims = NTuple{N,Int} where {N}
const nothing = begin end
Nothing() = nothing

const typeof = Core.typeof
const isa = Core.isa
const === = Core.identical
const ≡ = Core.identical
const <: = Core.is_subtype
const tuple = Core.tuple
const getfield = Core.getfield
const nfields = Core.nfields
const fieldnames = Core.fieldnames
const fieldtypes = Core.fieldtypes
const supertype = Core.supertype
const isconcretetype = Core.isconcretetype
const applicable = Core.applicable

unsupported(what, instead) = Core.refuse(string("not supported: ", what), instead)

identity(x) = x
isnothing(x) = x === nothing
are_identical(x, y) = x === y
!==(x, y) = !(x === y)
const ≢ = !==
>:(a, b) = b <: a
ifelse(condition::Bool, x, y) = condition ? x : y

struct Some{T}
    value::T
end

==(a::Some, b::Some) = a.value == b.value
isequal(a::Some, b::Some) = isequal(a.value, b.value)

something(x, rest...) = x
something(x::Some, rest...) = x.value
something(::Nothing, rest...) = something(rest...)
something() = throw(ArgumentError("every argument of `something` is `nothing`"))

getproperty(x, name::Symbol) = getfield(x, name)
setproperty!(x, name::Symbol, value) = Core.setfield!(x, name, value)
propertynames(x) = x isa Tuple ? ntuple(identity, length(x)) : fieldnames(typeof(x))
fieldcount(T::Type) = length(fieldtypes(T))
hasfield(T::Type, name::Symbol) = name in fieldnames(T)
fieldname(T::Type, k::Integer) = fieldnames(T)[k]
fieldtype(T::Type, k::Integer) = fieldtypes(T)[k]
fieldtype(T::Type, name::Symbol) = getfield(Core.named_tuple(fieldnames(T), fieldtypes(T)), name)
ismutable(x) = Core.is_mutable(x) || x isa Union{Array,String,Symbol}
isbits(::Type) = false
isbits(x) = x isa Primitive || !ismutable(x) && all_of(isconcretetype, fieldtypes(typeof(x))) &&
                               all_of(isbits, Core.fields(x))
hasproperty(x, name::Symbol) = name in propertynames(x)
isdefined(x, name::Symbol) = name in fieldnames(typeof(x)) && has_value(x, name)
isdefined(x, index::Integer) = 1 <= index <= nfields(x) && has_value(x, Int(index))
has_value(x, field) = Core.is_bits(fieldtype(typeof(x), field)) || Core.has_value(x, field)
isdefined(::Module, ::Symbol) = unsupported("`isdefined` of a module", "use `@isdefined`")

# Unlike `x.name = value`, this does not convert.
function setfield!(x, field, value)
    T = typeof(x)
    if !(field isa Symbol) || hasfield(T, field)
        typeassert(value, getfield(Core.named_tuple(fieldnames(T), fieldtypes(T)), field))
    end
    return Core.setfield!(x, field, value)
end

convert(::Type{T}, x::T) where {T} = x
oftype(x, y) = convert(typeof(x), y)

function convert_to(::Type{T}, x) where {T}
    # Of several types, one that cannot be converted is then an error only if it turns up.
    Core.has_one_type(x) || return Core.call_on_each_type(convert_to, T, x)
    return x isa T ? x : typeassert(convert(T, x), T)
end

converted_result(T, x) = convert_to(T, x)
converted_result(T, x::Nothing) = x isa T || Core.calls_user_method(convert, T, x) ? convert_to(T, x) :
    Core.throw(MethodError(), string("the function has given `nothing`, which is no ", T))

function typeassert(x, T::Type)
    x isa T ||
        throw(TypeError(string("the type is ", typeof(x), ", but was asserted to be ", T)))
    return x
end

struct Val{x} end
Val(x) = Val{x}()

struct UndefInitializer end
const undef = UndefInitializer()

struct Pair{A,B}
    first::A
    second::B
end
const => = Pair

convert(::Type{Pair{A,B}}, p::Pair) where {A,B} = Pair{A,B}(p.first, p.second)
promote_rule(::Type{Pair{A,B}}, ::Type{Pair{C,D}}) where {A,B,C,D} =
    Pair{promote_type(A, C),promote_type(B, D)}

abstract type Ref{T} end
mutable struct RefValue{T} <: Ref{T}
    x::T
    RefValue{T}() where {T} = new{T}()
    RefValue{T}(x) where {T} = new{T}(x)
end
RefValue(x::T) where {T} = RefValue{T}(x)
Ref(x) = RefValue(x)
(::Type{Ref{T}})() where {T} = RefValue{T}()
isassigned(r::RefValue) = isdefined(r, :x)
(::Type{Ref{T}})(x) where {T} = RefValue{T}(x)
eltype(::Type{<:Ref{T}}) where {T} = T
getindex(r::RefValue) = r.x
setindex!(r::RefValue, x) = (r.x = x; r)

# It is also a collection of one element.
size(::Ref) = ()
length(::Ref) = 1
ndims(::Ref) = 0
IteratorSize(::Type{<:Ref}) = HasShape{0}()
iterate(r::Ref) = (r[], nothing)
iterate(::Ref, state) = nothing
collect(r::Ref) = fill(r[])

# Comparison, from `==`, `<` and `isless`.

==(x, y) = x === y
==(a::Type, b::Type) = a === b
==(a::Pair, b::Pair) = (a.first == b.first) & (a.second == b.second)
!=(x, y) = !(x == y)
<(x, y) = isless(x, y)
>(x, y) = y < x
<=(x, y) = (x < y) | (x == y)
>=(x, y) = y <= x
const ≠ = !=
const ≤ = <=
const ≥ = >=
isequal(x, y) = x == y
isequal(a::Pair, b::Pair) = isequal(a.first, b.first) & isequal(a.second, b.second)
cmp(x, y) = isless(x, y) ? -1 : ifelse(isless(y, x), 1, 0)
cmp(is_less, x, y) = is_less(x, y) ? -1 : ifelse(is_less(y, x), 1, 0)
isless(a::Pair, b::Pair) = isless((a.first, a.second), (b.first, b.second))
max(x, y) = ifelse(isless(y, x), x, y)
min(x, y) = ifelse(isless(y, x), y, x)
minmax(x, y) = (min(x, y), max(x, y))

# Operators of more than two arguments associate to the left.

+(a, b, c, rest...) = fold_tuple(+, a + b, (c, rest...))
*(a, b, c, rest...) = fold_tuple(*, a * b, (c, rest...))
(&)(a, b, c, rest...) = fold_tuple(&, a & b, (c, rest...))
|(a, b, c, rest...) = fold_tuple(|, a | b, (c, rest...))
xor(a, b, c, rest...) = fold_tuple(xor, xor(a, b), (c, rest...))
max(a, b, c, rest...) = fold_tuple(max, max(a, b), (c, rest...))
min(a, b, c, rest...) = fold_tuple(min, min(a, b), (c, rest...))
const ⊻ = xor

# Functions made from functions.

|>(x, f) = f(x)

struct ComposedFunction{O,I} <: Function
    outer::O
    inner::I
end
(c::ComposedFunction)(args...; keywords...) = c.outer(c.inner(args...; keywords...))
∘(f, g) = ComposedFunction(f, g)
∘(f) = f
∘(f, g, rest...) = ∘(f ∘ g, rest...)
!(f::Function) = (!) ∘ f

# `f` with `x` as its argument number `N`.
struct Fix{N,F,T} <: Function
    f::F
    x::T
end

Fix{N}(f, x) where {N} = Fix{N,typeof(f),typeof(x)}(f, x)

function (fix::Fix{N})(args...; keywords...) where {N}
    length(args) >= N - 1 || argument_error("this `Fix` needs ", N - 1, " arguments before its own")
    return fix.f(ntuple(k -> args[k], N - 1)..., fix.x, destructured_rest(args, N)...; keywords...)
end

struct Fix1{F,T} <: Function
    f::F
    x::T
end
(fix::Fix1)(y) = fix.f(fix.x, y)

struct Fix2{F,T} <: Function
    f::F
    x::T
end
(fix::Fix2)(y) = fix.f(y, fix.x)

==(x) = Fix2(==, x)
!=(x) = Fix2(!=, x)
<(x) = Fix2(<, x)
<=(x) = Fix2(<=, x)
>(x) = Fix2(>, x)
>=(x) = Fix2(>=, x)
isequal(x) = Fix2(isequal, x)
in(collection) = Fix2(in, collection)
filter(f) = Fix1(filter, f)

struct Returns{V} <: Function
    value::V
end
(r::Returns)(args...; keywords...) = r.value

invoke_with(f, args) = f(args...)
splat(f) = args -> f(args...)
with_keywords(f; keywords...) = (args...) -> f(args...; keywords...)

# A string stays a list of its parts for as long as it is only printed or thrown.

function string(parts...)
    texts = map(Core.user_prints() ? print_text : printed, parts)
    Core.has_one_type(texts) && return Core.string(texts...)
    # Together, parts of several types would multiply their cases.
    are_many = count_open(texts) > 4 || Core.has_many_cases(texts...)
    return Core.string((are_many ? map(x -> made(Core.string(x)), texts) : texts)...)
end

count_open(t) = Core.has_one_type(t) ? 0 : fold_tuple(-, length(t), map(Core.has_one_type, t))
printed(x::Union{Primitive,String,Symbol,Type}) = x
printed(x) = !Core.has_one_type(x) ? Core.call_on_each_type(printed, x) :
             Core.has_user_type(x) ? struct_text(x, (;)) : x
printed(::Nothing) = "nothing"
listed(t::Tuple; separator=", ") =
    isempty(t) ? "" : fold_tuple((text, x) -> string(text, separator, x), string(t[1]), tail(t))

# The fields that an optimiser may change. `Flux.@layer` adds methods.
child_names(x) = nothing
trainable_names(x) = child_names(x) === nothing ? propertynames(x) : child_names(x)

# An array that no optimiser changes.
is_read_only(A) = false

# What the macros of `expansion/rules.jl` extend and call, since they may name only Base's functions.
function declared_rule end
function automatic_size end
function sized_layers end
callee_type(f) = f isa Type ? Type{f} : typeof(f)
slope_term(slope, dy) = slope isa Number ? conj(slope) * dy : slope
without_derivatives(f) = Core.ignored(f)

# What an entry returns in place of a value of the library's own types.
entry_result(x) = x
entry_result(p::Pair) = (p.first, p.second)

returned_placeholder(T, x) = T <: Vector && x isa Vector ? convert(T, x) :
    error("the result is a ", typeof(x), ", but Rust expects a ", T)
