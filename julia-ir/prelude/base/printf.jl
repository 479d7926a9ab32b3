# What `@printf` and `@sprintf` call. The compiler reads the format, and the host fills it in.

function format_text(format, values...)
    kinds = Core.conversions(format, length(values))
    return settled(Core.formatted(format, map(convertible, kinds, values)...))
end

print_format(io::IO, format, values...) = emit(io, format_text(format, values...))

# A number or a string that a conversion of this kind can write.
function convertible(kind, x)
    Core.has_one_type(x) || return Core.call_on_each_type(convertible, kind, x)
    if kind === :literal
        return x isa AbstractString ? string('"', x, '"') : x isa Symbol ? repr(x) : string(x)
    elseif kind === :text
        return string(x)
    elseif kind === :character
        return string(Char(x isa AbstractString ? first(x) : x))
    end
    x isa Number || throw_no_number(x)
    kind === :count && return Int(x)
    return x isa Primitive ? x : convertible_number(kind, x)
end

throw_no_number(x) =
    Core.throw(MethodError(), string("the format wants a number, not a ", typeof(x)))

# Wide numbers go as text, which keeps all their digits.
convertible_number(kind, x) =
    kind !== :float ? convertible(kind, x isa Rational ? Integer(x) : Int(x)) :
    x isa Rational && !(x.num isa Primitive) ? convertible(kind, float(x)) : Float64(x)
convertible_number(kind, x::LongInteger) =
    kind === :float ? (x isa BigInt ? string(x) : Float64(x)) :
    string(x; base=kind === :hexadecimal ? 16 : kind === :octal ? 8 : 10)
convertible_number(kind, x::BigFloat) = kind === :float ? exact_text(x) : string(round(BigInt, x))
