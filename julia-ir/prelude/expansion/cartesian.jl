# `Base.Cartesian`: code that is written out for each of a fixed number of dimensions.

macro nexprs(count::Int, template)
    return esc(Expr(:block, (inlineanonymous(template, d) for d in 1:count)...))
end

macro ntuple(count::Int, template)
    return esc(Expr(:tuple, written_out(template, count)...))
end

macro nref(count::Int, array, template)
    return esc(Expr(:ref, array, written_out(template, count)...))
end

macro ncall(count::Int, f, arguments...)
    return esc(Expr(:call, f, arguments[1:end-1]..., written_out(arguments[end], count)...))
end

macro ncallkw(count::Int, f, keywords, arguments...)
    keywords = Expr(:parameters, Expr(:..., keywords))
    return esc(Expr(:call, f, keywords, arguments[1:end-1]..., written_out(arguments[end], count)...))
end

macro nall(count::Int, template::Expr)
    return esc(Expr(:&&, written_out(template, count)...))
end

macro nany(count::Int, template::Expr)
    return esc(Expr(:||, written_out(template, count)...))
end

macro nextract(count::Int, name::Symbol, source)
    value(d) = source isa Symbol ? :($source[$d]) : inlineanonymous(source, d)
    return esc(Expr(:block, (:($(inlineanonymous(name, d)) = $(value(d))) for d in 1:count)...))
end

macro nif(count::Int, condition, consequence, otherwise=consequence)
    code = inlineanonymous(otherwise, count)
    for d in count-1:-1:1
        code = Expr(:if, inlineanonymous(condition, d), inlineanonymous(consequence, d), code)
    end
    return esc(code)
end

# The last dimension is outermost. Before the body may come code to run before and after each loop.
macro nloops(count::Int, name::Symbol, ranges, parts...)
    1 <= length(parts) <= 3 || throw(ArgumentError("`@nloops` takes four to six arguments"))
    code = parts[end]
    for d in 1:count
        range = ranges isa Symbol ? :($axes($ranges, $d)) : inlineanonymous(ranges, d)
        extra(k) = k < length(parts) && parts[k] !== :nothing ? inlineanonymous(parts[k], d) : nothing
        body = Expr(:block, extra(1), code, extra(2))
        code = Expr(:for, Expr(:(=), inlineanonymous(name, d), range), body)
    end
    return esc(code)
end

written_out(template, count) = Any[inlineanonymous(template, d) for d in 1:count]

inlineanonymous(name::Symbol, d) = Symbol(name, :_, d)

function inlineanonymous(template::Expr, d)
    isexpr(template, :->) && template.args[1] isa Symbol ||
        throw(ArgumentError(string("`", template, "` is not of the form `d -> code`")))
    code = template.args[2]
    if isexpr(code, :block)
        statements = filter(part -> !(part isa LineNumberNode), code.args)
        length(statements) == 1 && (code = statements[1])
    end
    return at_dimension(code, template.args[1], d)
end

# Puts a number in the place of `variable`, also in `i_d` and `i_{d+1}`, and works out what that fixes.
at_dimension(code, variable, d) = code

function at_dimension(name::Symbol, variable, d)
    name === variable && return d
    bytes, ending = Core.bytes(string(name)), Core.bytes(string(:_, variable))
    length(bytes) >= length(ending) || return name
    stem = length(bytes) - length(ending)
    for k in 1:length(ending)
        bytes[stem+k] === ending[k] || return name
    end
    stem = Symbol(Core.from_bytes(bytes[1:stem]))
    return inlineanonymous(stem === variable ? stem : at_dimension(stem, variable, d), d)
end

function at_dimension(code::Expr, variable, d)
    head, parts = code.head, Any[]
    for part in code.args
        push!(parts, at_dimension(part, variable, d))
    end
    if head === :curly && length(parts) == 2 && parts[1] isa Symbol && parts[2] isa Int
        Core.bytes(string(parts[1]))[end] === 0x5f && return Symbol(parts[1], parts[2])
    elseif head === :call && length(parts) > 1 && parts[1] isa Symbol
        operands = parts[2:end]
        all(part -> part isa Number, operands) && parts[1] in (:+, :-, :*, :/, :^) &&
            return getfield(Base, parts[1])(operands...)
    elseif head === :if && isexpr(parts[1], :call, 3)
        sign, left, right = parts[1].args
        if left isa Number && right isa Number && sign in (:(==), :!=, :<, :<=, :>, :>=)
            return getfield(Base, sign)(left, right) ? parts[2] : get(parts, 3, nothing)
        end
    end
    return Expr(head, parts...)
end
