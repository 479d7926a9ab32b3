function skipped(n::Int)
    @goto inside #! `@goto` needs a `@label`
    for k in 1:n
        @label inside
    end
    return n
end
