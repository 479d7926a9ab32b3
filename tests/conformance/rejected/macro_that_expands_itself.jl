macro again(x)
    return :(@again $x) #! nested more than 2500 deep
end

endless(n::Int) = @again n
