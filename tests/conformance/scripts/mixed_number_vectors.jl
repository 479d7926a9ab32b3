each(values...) = (foreach(x -> print(repr(x), " "), values); println())
mixed() = Union{Int,Float64}[3, 2.5, -1, 1.0, 1, -4.5]
long() = Union{Int,Float64}[isodd(k) ? k : k / 4 for k in 1:80]

each(sort!(mixed()), sort(mixed(), rev=true), sortperm(mixed()), issorted(mixed()), sort!(long())[20:24])
each(indexin(long(), reverse(long()))[1:6], issubset(long(), reverse(long())), length(unique(long())))
each(unique(mixed()), allunique(mixed()), reverse!(mixed()), append!(mixed(), mixed())[5:8])
each(sum(mixed()), prod(mixed()), maximum(mixed()), minimum(mixed()), extrema(mixed()))
each(findmax(mixed()), argmin(mixed()), findfirst(==(1), mixed()), 1.0 in mixed())
each(searchsortedfirst(sort(mixed()), 2), partialsort(mixed(), 2), sort([(x, 0) for x in mixed()])[1])
each(zero(eltype(mixed())), one(eltype(mixed())), sum(abs, mixed()), count(>(0), mixed()), write(IOBuffer(), mixed()[1]))
