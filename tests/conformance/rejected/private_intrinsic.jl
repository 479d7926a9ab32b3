# The operations under the library are not Julia's `Core`.
add(a::Int, b::Int) = Base.Core.add(a, b) #! UndefVarError
