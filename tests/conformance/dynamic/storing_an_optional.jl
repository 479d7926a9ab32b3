# Storing a value that may be `nothing` where none can go throws only if it is.
mutable struct Link
    value::Int
    next::Union{Nothing,Link}
end

mutable struct Cursor
    at::Link
end

chain(n) = Link(1, n > 1 ? Link(2, nothing) : nothing)

function pushed_after_a_test(n::Int)
    pending, total = [chain(n)], 0
    while !isempty(pending)
        link = pop!(pending)
        total += link.value
        link.next !== nothing && push!(pending, link.next)
    end
    total
end

function into_an_element(n::Int)
    v = [1, 2]
    v[1] = findfirst(==(n), v)
    v
end

function into_a_field(n::Int)
    cursor = Cursor(chain(n))
    cursor.at = cursor.at.next
    cursor.at.value + Cursor(chain(n).next).at.value
end

second(link)::Link = link.next
as_a_result(n::Int) = second(chain(n)).value

function from_a_mixed_vector(n::Int)
    mixed, numbers = Any[1, "two"], Int[]
    push!(numbers, mixed[n])
    numbers
end

#? pushed_after_a_test(1)
#? pushed_after_a_test(2)
#? into_an_element(2)
#? into_an_element(3)
#? into_a_field(1)
#? into_a_field(2)
#? as_a_result(1)
#? as_a_result(2)
#? from_a_mixed_vector(1)
#? from_a_mixed_vector(2)
