# What host code may not assume: that a length stays, or that a copy is not needed.
function copies_part(v::Vector{Float64}, n::Int)
    w = filter(>(0), v)
    a = w .* 2
    b = copy(a)
    b[1] = 0
    c = copy(a)
    push!(c, 1)
    (a, b, c)
end

function copied_at_each_trip(v::Vector{Float64}, n::Int)
    a = [x^2 for x in v[v .> 0]]
    out = Float64[]
    for i in 1:n
        b = copy(a)
        b[1] += i
        push!(out, b[1])
    end
    out
end

function copied_in_one_arm(v::Vector{Float64}, n::Int)
    a = unique(v) .+ 1
    b = n > 3 ? copy(a) : a
    b[1] = 0
    a
end

function shrinks_in_a_branch(v::Vector{Float64}, n::Int)
    w = copy(v)
    s = 0.0
    while length(w) > 1
        s += w[end]
        n > 3 && pop!(w)
        s += w[end]
        popfirst!(w)
    end
    s
end

function checked_before_it_shrinks(v::Vector{Float64}, n::Int)
    w = copy(v)
    k = length(w)
    x = w[k]
    n > 3 && pop!(w)
    w[k] + x
end

shrink!(w, k) = k == 0 ? w : (pop!(w); shrink!(w, k - 1))

function shrinks_in_a_call(v::Vector{Float64}, n::Int)
    w = copy(v)
    k = length(w)
    x = w[k]
    shrink!(w, Int(v[1]) - 2)
    w[k] + x
end

function emptied_through_an_alias(v::Vector{Float64}, n::Int)
    w = copy(v)
    u = w
    x = w[3]
    empty!(u)
    w[3] = x
    w
end

function shrinks_under_its_indices(v::Vector{Float64}, n::Int)
    w = copy(v)
    t = 0.0
    for i in eachindex(w)
        t += w[i]
        pop!(w)
    end
    t
end

function queue(v::Vector{Float64}, n::Int)
    q = Float64[]
    for i in 1:200n
        push!(q, i)
        i % 3 == 0 && popfirst!(q)
        i % 50 == 0 && pushfirst!(q, -i)
    end
    (sum(q), length(q), q[1], q[end])
end

function reshaped(v::Vector{Float64}, n::Int)
    A = reshape(collect(1.0:2length(unique(v))), 2, :)
    B = copy(A)
    r = vec(A)
    r[1] = 9
    (A, B, A' * A)
end

function constant_divisors(v::Vector{Float64}, n::Int)
    k = round(Int, v[1])
    (-k ÷ 2, mod(-k, 4), rem(-k, 2), fld(-k, 2), -k >> 1, k << 62, -k >>> 60, UInt8(k) ÷ 0x02, Int8(-k) % Int8(2), length(unique(v)), v[2] / 8, 5e-324 / 2 * v[1], v[1] * 1e-310 / 1024)
end

function conditions(v::Vector{Float64}, n::Int)
    s = 0
    for i in 1:n, j in n:-1:1
        (i < j && isodd(i + j) || j == 1 && !(i > 2)) && (s += i * j)
    end
    (s, length(unique(v)))
end

function rebinding(v::Vector{Float64}, n::Int)
    a = [1, 2, 3]
    b = a
    a = [a; n]
    push!(b, 7)
    b[1] = 5
    (a, b)
end

function reversed_onto_itself(v::Vector{Float64}, n::Int)
    z = resize!(copy(v), 2)
    z .= z .* n
    w = view(z, 2:-1:1)
    z[:] = w
    z
end

#? copies_part([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? copies_part([2.0, 7, 1], 2)
#? copied_at_each_trip([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? copied_at_each_trip([2.0, 7, 1], 2)
#? copied_in_one_arm([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? copied_in_one_arm([2.0, 7, 1], 2)
#? shrinks_in_a_branch([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? shrinks_in_a_branch([2.0, 7, 1], 2)
#? checked_before_it_shrinks([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? checked_before_it_shrinks([2.0, 7, 1], 2)
#? shrinks_in_a_call([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? shrinks_in_a_call([2.0, 7, 1], 2)
#? emptied_through_an_alias([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? emptied_through_an_alias([2.0, 7, 1], 2)
#? shrinks_under_its_indices([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? shrinks_under_its_indices([2.0, 7, 1], 2)
#? queue([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? queue([2.0, 7, 1], 2)
#? reshaped([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? reshaped([2.0, 7, 1], 2)
#? constant_divisors([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? constant_divisors([2.0, 7, 1], 2)
#? conditions([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? conditions([2.0, 7, 1], 2)
#? rebinding([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? rebinding([2.0, 7, 1], 2)
#? reversed_onto_itself([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? reversed_onto_itself([2.0, 7, 1], 2)
