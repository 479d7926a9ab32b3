# Rust has no type for it.
big_result(n::Int) = factorial(big(n)) #! BigInt
