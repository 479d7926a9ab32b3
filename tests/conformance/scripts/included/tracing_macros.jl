module Tracing
export @traced, @snippet

macro traced(code)
    println("expanding line ", __source__.line)
    return quote
        local value = $(esc(code))
        println($(Meta.quot(code)), " = ", value)
        value
    end
end

# Defines a macro that pastes the code.
macro snippet(name, code)
    return :(macro $(esc(name))() esc($(QuoteNode(code))) end)
end
end
