# Printing. All of it goes through strings, which stay lists of their parts wherever they can, so
# that a module can print them.
#
# A type of the library has a method of `printed(x)`, for its text. If `show` writes it otherwise
# than `print`, or it holds other values, it has one of `default_text(x, context)`. The context is
# the named tuple of an `IOContext`. `shown` and `print_text` try the user's methods first.

print(parts...) = print(stdout, parts...)
println(parts...) = print(stdout, parts..., "\n")
println(io::IO, parts...) = print(io, parts..., "\n")
printstyled(parts...; style...) = print(parts...)
show(x) = show(stdout, x)
show(io::IO, x) = emit(io, on_each_type(default_text, x, properties(io)))
repr(x; context=nothing) = shown(x, properties(context))

show_default(io::IO, x) = emit(io, struct_text(x, properties(io)))

const on_each_type = Core.call_on_each_type

function print(io::IO, parts...)
    # Together, parts of several types would multiply their cases.
    (Core.user_prints() || count_open(parts) > 1) &&
        return fold_tuple((_, x) -> print(io, x), nothing, parts)
    return emit(io, Core.string(map(x -> on_each_type(default_print, x, properties(io)), parts)...))
end

function print(io::IO, x)
    Core.has_one_type(x) || return on_each_type(x -> print(io, x), x)
    is_taken_over(show, x) && !has_own_print(x) ? show(io, x) :
    emit(io, Core.string(default_print(x, properties(io))))
    return nothing
end

is_taken_over(f, arguments...) =
    Core.user_prints() && Core.calls_user_method(f, devnull, arguments...)
has_own_print(x) = x isa Union{Textual,Symbol,Unsigned,Float16,BFloat16,Float32,Enum,MIME,VersionNumber}

function print_text(x, context=(;))
    Core.has_one_type(x) || return on_each_type(print_text, x, context)
    return is_taken_over(print, x) ? text_written(print, context, x) : default_print(x, context)
end

default_print(x, context) =
    !has_own_print(x) ? shown(x, context) :
    x isa HardwareFloat && is_compact(context) ? Core.styled(x, true) : printed(x)

function shown(x, context)
    Core.has_one_type(x) || return on_each_type(shown, x, context)
    return is_taken_over(show, x) ? text_written(show, context, x) : default_text(x, context)
end

# What `@show` calls.
show_labelled(label, x) = (println(label, " = ", repr(x)); x)

# What `@debug`, `@info`, `@warn` and `@error` call.
log_parts(level, origin, most, parts...) = Core.log_record(level, origin, most, string(parts...))
const is_debugging = Core.is_debugging

is_compact(context) = get(context, :compact, false)

# The type that an enclosing container has already named.
named_type(context) = get(context, :typeinfo, Any)
naming(context, T) = (; context..., typeinfo=T)
is_named(x, context) =
    x isa named_type(context) && named_type(context) <: Union{typeof(x),Nothing,Missing}

default_text(x, context) = Core.has_user_type(x) ? struct_text(x, context) : Core.string(printed(x))
default_text(x::Union{String,WideInteger}, context) = Core.shown(x)

function default_text(x::Symbol, context)
    Core.is_constant(x) && return Core.shown(x)
    name = String(x)
    is_word = all(c -> isletter(c) || isdigit(c) || c in "_!" || !isascii(c), name)
    is_plain = is_word && !any(isdigit, first(name, 1)) || all(in("+-*/\\^%<>=!&|~"), name)
    name in (":", "::", ":=", "=", "==", "===", "=>") && return made(":(" * name * ")")
    return made(is_plain && !(name in ("", "true", "false")) ? ":" * name : "Symbol(" * repr(name) * ")")
end
default_text(text::SubString, context) = Core.shown(text.text)
default_text(x::Enum, context) = Core.string(printed(x))

default_text(x::Primitive, context) =
    x isa HardwareFloat && is_compact(context) ? Core.styled(x, true) :
    is_named(x, context) ? Core.styled(x, false) : Core.shown(x)

function default_text(z::Complex, context)
    re, im = reim(z)
    re isa Bool && return Core.shown(z)
    re isa Primitive && !is_compact(context) && !is_taken_over(show, re) && return Core.shown(z)
    is_negative, space = signbit(im) && !isnan(im), is_compact(context) ? "" : " "
    sign = made(Core.string(space, is_negative ? "-" : "+", space))
    times = made(im isa Integer || im isa AbstractFloat && isfinite(im) ? "" : "*")
    magnitude = shown(is_negative ? -im : im, context)
    return Core.string(shown(re, context), sign, magnitude, times, "im")
end

default_text(x::BigFloat, context) = is_compact(context) ? big_float_text(x, 6) : printed(x)
default_text(x::Rational, context) =
    named_type(context) <: Rational && isone(x.den) ? repr(x.num) : printed(x)

# A string of one layout, so that a struct that holds its own type has an end.
fixed_text(text) = Core.has_one_type(text) ? text : made(text)

struct_text(x, context) = call_text(typeof(x), context, Core.fields(x)...)

comma_separated(texts) =
    isempty(texts) ? "" :
    fold_tuple((all, text) -> Core.string(all, ", ", text), texts[1], tail(texts))
parenthesized(texts) = Core.string("(", comma_separated(texts), length(texts) == 1 ? ",)" : ")")

function call_text(name, context, arguments...)
    texts = map(x -> fixed_text(shown(x, naming(context, Any))), arguments)
    return Core.string(name, "(", comma_separated(texts), ")")
end

const Composite =
    Union{Tuple,LongTuple,NamedTuple,Pair,AbstractArray,AbstractDict,AbstractSet,RefValue,Exception}
printed(x::Composite) = default_text(x, (;))
# Every check of sizes prints some, so these are spared the general way.
printed(t::NTuple{2,Int}) = Core.string("(", getfield(t, 1), ", ", getfield(t, 2), ")")
printed(t::NTuple{4,Int}) = Core.string(
    "(", getfield(t, 1), ", ", getfield(t, 2), ", ", getfield(t, 3), ", ", getfield(t, 4), ")")

# The text of part `k` of a tuple or a pair.
function part_text(whole, k, context)
    T = named_type(context)
    is_told = T <: Union{Tuple,NamedTuple,Pair} && isconcretetype(T)
    return shown(getfield(whole, k), naming(context, is_told ? fieldtypes(T)[k] : Any))
end

default_text(t::Tuple, context) = parenthesized(ntuple(k -> part_text(t, k, context), length(t)))
default_text(t::NamedTuple, context) = isempty(t) ? "NamedTuple()" :
    parenthesized(ntuple(k -> Core.string(keys(t)[k], " = ", part_text(t, k, context)), length(t)))

has_arrow(p::Pair{A,B}, context) where {A,B} =
    named_type(context) === typeof(p) || all_of(T -> isconcretetype(T) || T <: DataType, (A, B))
default_text(p::Pair, context) = !has_arrow(p, context) ? struct_text(p, context) :
    Core.string(side_of_pair(p, 1, context), is_compact(context) ? "=>" : " => ", side_of_pair(p, 2, context))

function side_of_pair(p, k, context)
    side, text = getfield(p, k), fixed_text(part_text(p, k, context))
    is_operator = side isa Function && !isletter(first(text))
    return side isa Pair || is_operator ? Core.string("(", text, ")") : text
end

printed(x::Some) = string("Some(", repr(x.value), ")")
default_text(r::RefValue, context) = Core.string("Base.", struct_text(r, context))
printed(x::Union{Val,UndefInitializer,Colon,Returns,RoundingMode}) = struct_text(x, (;))
printed(items::Enumerate) = string("enumerate(", repr(getfield(items, 1)), ")")
printed(items::Zip) = call_text("zip", (;), getfield(items, 1)...)
printed(p::Pairs) = call_text("Base.Pairs", (;), ntuple(k -> nth(p, k), length(p))...)
printed(f::ComposedFunction) = string(f.outer, " ∘ ", f.inner)
printed(f::Function) =
    Core.has_user_type(f) ? struct_text(f, (;)) : something(Core.function_name(f), f)

# A library's exception that has been caught has its message as one more part, and no others.
has_only_message(e) = nfields(e) > fieldcount(typeof(e))
exception_message(e) = has_only_message(e) ? getfield(e, nfields(e)) : error_message(e)

# A handler's `e.msg` meets every type that may be thrown, so one without it is no certain mistake.
function getproperty(e::Exception, name::Symbol)
    e isa DomainError && name === :msg && has_only_message(e) &&
        return String(split(exception_message(e), ": "; limit=2)[2])
    Core.has_user_type(e) || hasfield(typeof(e), name) ||
        error("a ", typeof(e), " has no field `", name, "`")
    return getfield(e, name)
end

default_text(e::Exception, context) =
    !has_only_message(e) ? struct_text(e, context) :
    Core.string(typeof(e), "(", e isa DivideError ? "" : repr(exception_message(e)), ")")

showerror(io::IO, e) =
    e isa Exception && !Core.has_user_type(e) ? emit(io, exception_report(e)) : show(io, e)
showerror(io::IO, e, trace; backtrace=true) = showerror(io, e)
exception_report(e) = string(typeof(e), ": ", exception_message(e))
exception_report(e::ErrorException) = e.msg
exception_report(e::DomainError) =
    string("DomainError ", replace(exception_message(e), ": " => ":\n"; count=1))
