# A helper of Base's takes no methods of the user's, through whichever package.
using Flux

struct Ring end
Flux.is_indexed(::Ring) = true #! UndefVarError
same(n::Int) = n
