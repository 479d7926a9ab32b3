# `DelimitedFiles`: matrices as text.

export readdlm, writedlm

readdlm(source, T::Type=Float64; keywords...) = read_table(source, nothing, T, '\n'; keywords...)
readdlm(source, delimiter::Char, T::Type=Float64, line_end::Char='\n'; keywords...) =
    read_table(source, delimiter, T, line_end; keywords...)
readdlm(source, delimiter::Char, line_end::Char; keywords...) =
    read_table(source, delimiter, Float64, line_end; keywords...)

function read_table(source, delimiter, T, line_end; header::Bool=false, skipstart::Integer=0,
    skipblanks::Bool=true, quotes::Bool=true, comments::Bool=false, comment_char::Char='#',
    use_mmap::Bool=false, dims=nothing)
    bytes = source isa AbstractVector{UInt8} ? collect(source) : read(source)
    name = source isa AbstractString ? made(repr(source)) : made("the input")
    comment = comments ? ascii_byte(comment_char) : -1
    syntax = (; delimiter=delimiter === nothing ? -1 : ascii_byte(delimiter),
        line_end=ascii_byte(line_end), comment, quotes, skipstart=Int(skipstart), skipblanks)
    sizes = [0, 0]
    each_field((_, _, row, column, _) -> (sizes[1] = row; sizes[2] = max(sizes[2], column)), bytes,
        syntax)
    rows, columns = sizes[1] - header, sizes[2]
    rows > 0 || error(name, " has no rows to read")
    table, titles =
        blank_table(T, rows, columns), header ? blank_table(AbstractString, 1, columns) : nothing
    each_field(bytes, syntax) do text, is_last, row, column, line
        if header && row == 1
            titles[column] = SubString(text)
        else
            is_last && column < columns && T <: Number &&
                error("line ", line, " of ", name, " ends at field ", column, ", but another has ",
                    columns)
            table[row-header, column] = cell_value(T, text, name, line, column)
        end
    end
    return header ? (table, titles) : table
end

ascii_byte(c) = isascii(c) ? Int(c) : argument_error("not supported: ", repr(c), " as a delimiter")

function blank_table(T, rows, columns)
    T <: Number && return zeros(T, rows, columns)
    T === Char && return fill(' ', rows, columns)
    return Core.tabulate((_, _) -> convert(T, SubString("")), (rows, columns), T)
end

function cell_value(T, text, name, line, column)
    T <: AbstractString && return convert(T, SubString(text))
    T === Any &&
        return something(tryparse(Int, text), tryparse(Float64, text), tryparse(Bool, text),
        SubString(text))
    value = T === Char ? (length(text) == 1 ? text[1] : nothing) : tryparse(T, text)
    value === nothing &&
        error("field ", column, " on line ", line, " of ", name, " is ", repr(text),
        ", which is not a ", T, "; for text, pass `header=true`, `skipstart` or the type `Any`")
    return value
end

byte_at(bytes, k) = k <= length(bytes) ? Int(at(bytes, k)) : -2
is_blank(byte) = byte == Int(' ') || byte == Int('\t')

function ends_line(bytes, k, syntax)
    byte = byte_at(bytes, k)
    is_return = byte == Int('\r') && syntax.line_end == Int('\n') &&
        byte_at(bytes, k + 1) in (Int('\n'), -2)
    return k > length(bytes) || byte == syntax.line_end || byte == syntax.comment || is_return
end

ends_field(bytes, k, syntax) = ends_line(bytes, k, syntax) ||
    (syntax.delimiter < 0 ? is_blank(byte_at(bytes, k)) : byte_at(bytes, k) == syntax.delimiter)

function after_blanks(bytes, k, syntax)
    while syntax.delimiter < 0 && is_blank(byte_at(bytes, k))
        k += 1
    end
    return k
end

# Calls `visit(text, is_last, row, column, line)`.
function each_field(visit, bytes, syntax)
    k, line, row = matches_at(bytes, utf8("\ufeff"), 1) ? 4 : 1, 1, 0
    while k <= length(bytes)
        k = after_blanks(bytes, k, syntax)
        is_left_out = syntax.skipblanks || byte_at(bytes, k) == syntax.comment
        if line > syntax.skipstart && !(is_left_out && ends_line(bytes, k, syntax))
            row, column = row + 1, 0
            while true
                text, k = next_field(bytes, k, syntax, line)
                k = after_blanks(bytes, k, syntax)
                visit(text, ends_line(bytes, k, syntax), row, column += 1, line)
                ends_line(bytes, k, syntax) && break
                k += syntax.delimiter >= 0
            end
        end
        while k <= length(bytes) && byte_at(bytes, k) != syntax.line_end
            k += 1
        end
        k, line = k + 1, line + 1
    end
end

# The text of the field that starts at a byte, and the byte after it.
function next_field(bytes, start, syntax, line)
    k, mark = start, Int('"')
    if syntax.quotes && byte_at(bytes, k) == mark
        k += 1
        while byte_at(bytes, k) != mark || byte_at(bytes, k + 1) == mark
            k <= length(bytes) || error("a quote on line ", line, " is never closed")
            k += byte_at(bytes, k) == mark ? 2 : 1
        end
        ends_field(bytes, k + 1, syntax) ||
            error("a field on line ", line, " goes on after its quotes")
        return replace(slice_of(bytes, start + 1, k - 1), "\"\"" => "\""), k + 1
    end
    while !ends_field(bytes, k, syntax)
        k += 1
    end
    return slice_of(bytes, start, k - 1), k
end

writedlm(path::AbstractString, rows, delimiter='\t'; keywords...) =
    open(io -> writedlm(io, rows, delimiter; keywords...), path, "w")

function writedlm(io::IO, rows, delimiter='\t'; quotes::Bool=true)
    rows isa AbstractArray && ndims(rows) > 2 &&
        argument_error("`writedlm` cannot write an array of ", ndims(rows), " dimensions")
    bytes = UInt8[]
    for row in (rows isa AbstractMatrix ? eachrow(rows) : rows)
        is_first = true
        for x in (row isa Union{Number,Textual,Symbol} ? (row,) : row)
            is_first || add_text!(bytes, string(delimiter))
            is_quoted = x isa AbstractString && quotes
            add_text!(bytes, is_quoted ? quoted_field(x, delimiter) : string(x))
            is_first = false
        end
        push!(bytes, 0x0a)
    end
    return emit(io, Core.from_bytes(bytes))
end

quoted_field(text, delimiter) =
    occursin(delimiter, text) || '"' in text || '\n' in text ?
    string('"', replace(text, "\"" => "\"\""), '"') : string(text)
