# Functions on code, which only the build runs.

esc(code) = Expr(:escape, code)
quot(code) = Expr(:quote, code)

isexpr(code, head) = code isa Expr && (head isa Symbol ? code.head === head : code.head in head)
isexpr(code, head, count) = isexpr(code, head) && length(code.args) == count

hash(code::Expr, seed::UInt) = hash(code.args, hash(code.head, seed))
==(a::Expr, b::Expr) = a.head === b.head && isequal(a.args, b.args)
==(a::QuoteNode, b::QuoteNode) = isequal(a.value, b.value)

copy(code::Expr) = Expr(code.head, map(part -> part isa Expr ? copy(part) : part, code.args)...)

remove_linenums!(code) = code

function remove_linenums!(code::Expr)
    code.head in (:block, :quote) && filter!(part -> !(part isa LineNumberNode), code.args)
    foreach(remove_linenums!, code.args)
    return code
end

macro gensym(names...)
    return Expr(:block, (:($(esc(name)) = gensym($(string(name)))) for name in names)..., nothing)
end

macro v_str(text)
    numbers = [0]
    for c in text
        c == '.' ? push!(numbers, 0) : isdigit(c) ? (numbers[end] = 10numbers[end] + (c - '0')) : break
    end
    return :(VersionNumber($(numbers...)))
end

# The build does not know the folder in which the program will run.
abspath(path::String) = isabspath(path) ? normpath(path) : normpath(pwd(), path)

# Julia warns of a use only when it is asked to. An export from `Main` would choose the entries.
macro deprecate(old, new, is_exported=true)
    call = old
    while call isa Expr && call.head === :where
        call = call.args[1]
    end
    name = call isa Expr && call.head === :call ? call.args[1] : call
    method = name === old ? :($(esc(old))(arguments...; keywords...) = $(esc(new))(arguments...; keywords...)) :
             esc(Expr(:(=), old, Expr(:block, new)))
    is_listed = is_exported && name isa Symbol && string(__module__) != "Main"
    return is_listed ? Expr(:block, esc(Expr(:export, name)), method) : method
end
