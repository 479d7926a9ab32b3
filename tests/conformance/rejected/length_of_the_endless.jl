# An endless iterator has no length.
measure(n::Int) = length(Iterators.drop(Iterators.countfrom(1), n)) #! MethodError
