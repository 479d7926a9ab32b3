# A literal may hold an array beside a range.
both(v::Vector{Int}) = (parts = [v, 4:5]; (sum(parts[1]), sum(parts[2])))

#? both([1, 2, 3])
