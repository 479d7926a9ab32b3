# The intersection of two ranges is a range, however long they are.
common(a::Int, s::Int, b::Int, c::Int, t::Int, d::Int) = collect(intersect(a:s:b, c:t:d))
common_with_all(a::Int, b::Int) = collect(intersect(a:b, typemin(Int):2:typemax(Int)))

#? common(1, 2, 40, 0, 3, 31)
#? common(40, -2, 1, 1, 3, 31)
#? common(-7, 4, 50, 45, -6, -20)
#? common(30, -5, -30, 21, -3, -14)
#? common(1, 2, 9, 2, 2, 10)
#? common(1, 2, 9, 11, 1, 20)
#? common(5, 1, 4, 1, 2, 9)
#? common_with_all(1, 10)
