using SparseArrays

# A sparse result reaches Rust as a dense array, unless that would be huge.
blank(n::Int) = spzeros(n, n)

#? blank(2)
#? blank(100000)
