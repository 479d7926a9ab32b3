# A dictionary or a set that nothing ever fills still has its element type.
function unfilled(n::Int)
    table = Dict{Int32,Float64}()
    (sum(values(table)), sum(keys(table)), prod(Set{Int16}()) + n)
end

#? unfilled(1)
