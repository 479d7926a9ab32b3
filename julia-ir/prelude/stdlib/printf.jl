# `Printf`. Its macros are built in.

public Format, format

struct Format
    text::String
end

format(io::IO, f::Format, values...) = emit(io, format(f, values...))

function format(f::Format, values...)
    Core.is_constant(f) && return format_text(f.text, values...)
    bytes, written = utf8(f.text), UInt8[]
    position = copy_literal!(written, bytes, 1)
    for x in values
        position <= length(bytes) || argument_error(repr(f.text), " is given too many values")
        rest, number = slice_of(bytes, position, length(bytes)), x isa Real ? (as_scalar(x),) : ()
        is_done, used, text = Core.ask("text.convert", rest, string(x), number...)
        is_done || argument_error(text)
        position = copy_literal!(add_text!(written, text), bytes, position + used)
    end
    position > length(bytes) || argument_error(repr(f.text), " is given too few values")
    return Core.from_bytes(written)
end

as_scalar(x) = x isa Primitive ? x : x isa Union{Rational,AbstractIrrational} ? Float64(x) :
    unsupported(string("a ", typeof(x), " in a format that is no constant"), "use `@sprintf`")

# Gives the position of the next conversion.
function copy_literal!(written, bytes, position)
    while position <= length(bytes)
        if at(bytes, position) == UInt8('%')
            get(bytes, position + 1, 0x00) == UInt8('%') || break
            position += 1
        end
        push!(written, at(bytes, position))
        position += 1
    end
    return position
end
