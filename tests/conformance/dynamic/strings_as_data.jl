# Strings, characters and symbols that are made at run time.
function appends(v::Vector{Float64}, n::Int)
    s = ""
    for x in v
        s *= x > 0 ? "+" : "-"
    end
    (length(s), count(==('+'), s), s == "+++", Int(s[2]))
end

function interpolates(v::Vector{Float64}, n::Int)
    s = ""
    for i in 1:n
        s = "$s$i,"
    end
    (collect(codeunits(s)), endswith(s, "5,"), startswith(s, '1'))
end

bits(k) = k < 2 ? string(k) : bits(k ÷ 2) * string(k % 2)

function binary_digits(v::Vector{Float64}, n::Int)
    collect(codeunits(bits(7n)))
end

gen(s, k) = k == 0 ? length(s) : gen(s * "a", k - 1) + gen(s * "bb", k - 1)

function grows_in_recursion(v::Vector{Float64}, n::Int)
    gen("", n)
end

function multibyte(v::Vector{Float64}, n::Int)
    s = "aβ€😀" ^ n
    (length(s), ncodeunits(s), lastindex(s), Int.(collect(s)), Int(s[end]), ncodeunits(s[2:4]), collect(codeunits(reverse(s))))
end

function inside_a_character(v::Vector{Float64}, n::Int)
    "aβc"[n + 1] == 'c'
end

function joins(v::Vector{Float64}, n::Int)
    s = join(round.(Int, v), ", ", " and ")
    collect(codeunits(s))
end

function string_keys(v::Vector{Float64}, n::Int)
    d = Dict{String,Int}()
    for x in v
        k = "k$(round(Int, x) % 3)"
        d[k] = get(d, k, 0) + 1
    end
    (d["k1"], length(d), [d[k] for k in sort(collect(keys(d)))])
end

function letter_counts(v::Vector{Float64}, n::Int)
    c = Dict{Char,Int}()
    for ch in uppercase("hello world")
        isletter(ch) && (c[ch] = get(c, ch, 0) + n)
    end
    (c['L'], length(c))
end

function searches(v::Vector{Float64}, n::Int)
    s = String([c + n for c in 'a':'e'])
    (Int.(collect(s)), s < "g", findfirst('g', s * "g") + 0, occursin("fg", s), 'f' in s)
end

function edit_distance(v::Vector{Float64}, n::Int)
    a = "kitten"
    b = "sitting" * "s"^n
    D = zeros(Int, length(a) + 1, length(b) + 1)
    D[:, 1] = 0:length(a)
    D[1, :] = 0:length(b)
    for i in 1:length(a), j in 1:length(b)
        D[i+1, j+1] = min(D[i, j+1] + 1, D[i+1, j] + 1, D[i, j] + (a[i] != b[j]))
    end
    D[end]
end

function vector_of_strings(v::Vector{Float64}, n::Int)
    w = [string("n", i) for i in 1:n]
    push!(w, "z")
    (length(join(w)), "n2" in w, findfirst(==("z"), w) + 0, length(unique([w; w])))
end

function symbols(v::Vector{Float64}, n::Int)
    st = Symbol[]
    for x in v
        push!(st, x > 0 ? :up : :down)
    end
    count(==(:up), st)
end

function representations(v::Vector{Float64}, n::Int)
    (collect(codeunits(repr('a' + n) * repr('\n') * repr(string(n, "\"")))))
end

#? appends([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? appends([2.0, 7, 1], 2)
#? interpolates([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? interpolates([2.0, 7, 1], 2)
#? binary_digits([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? binary_digits([2.0, 7, 1], 2)
#? grows_in_recursion([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? grows_in_recursion([2.0, 7, 1], 2)
#? multibyte([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? multibyte([2.0, 7, 1], 2)
#? inside_a_character([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? inside_a_character([2.0, 7, 1], 2)
#? joins([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? joins([2.0, 7, 1], 2)
#? string_keys([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? string_keys([2.0, 7, 1], 2)
#? letter_counts([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? letter_counts([2.0, 7, 1], 2)
#? searches([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? searches([2.0, 7, 1], 2)
#? edit_distance([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? edit_distance([2.0, 7, 1], 2)
#? vector_of_strings([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? vector_of_strings([2.0, 7, 1], 2)
#? symbols([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? symbols([2.0, 7, 1], 2)
#? representations([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? representations([2.0, 7, 1], 2)
