using DelimitedFiles

folder = mkpath(joinpath("out", "run"))
path = joinpath(folder, "values.txt")
open(path, "w") do io
    println(io, "1.5 2")
    write(io, "3 4e2\r\n")
end
unclosed = open(path, "a")
print(unclosed, "5 6")
flush(unclosed)
println(readlines(path), repr(read(path, String)), repr(readline(path; keep=true)), countlines(path))
println(sum(sum(parse.(Float64, split(line))) for line in eachline(path)), " ", filesize(path))

io = open(path, "r+")
println(readuntil(io, ' '), " ", position(io), " ", eof(io), " ", read(io, Char))
write(io, "!")
println(repr(read(seekstart(io), String)), eof(io), isopen(io))
close(io)
println(isopen(io), isfile(path), isdir(path), isdir(folder), ispath("none"), readdir(folder))

binary = tempname()
write(binary, 1.5, Int16[-2, 3])
open(io -> println(read(io, Float64), read!(io, zeros(Int16, 2))), binary)
rm(binary)

writedlm("table.csv", [1.5 2; 3 -4e-9], ',')
println(read("table.csv", String), readdlm("table.csv", ','))
writedlm(stdout, zip(1:2, ["a\tb", "c"]))
writedlm(stdout, Float32[1e10, 2])
write("saved.csv", "title\r\nt,\"x, y\"\r\n1, 2\r\n\r\n3,\"4\"")
println(readdlm("saved.csv", ',', Int; header=true, skipstart=1))
println(readdlm(IOBuffer("# note\n 1\t2 \n3  4 # more\n"); comments=true))

rm("out"; recursive=true)
rm("out"; force=true)
println(readdir(), mktempdir(isdir))
println(splitdir("/a/b.c"), splitext("a.b/c.tar.gz"), splitext(".rc"), dirname("/a"), basename("a/"))
println([normpath("a/./b/../c/"), normpath("../.."), joinpath("a/", "b", "/c"), joinpath("a", "")], splitpath("/a/b"))
println(abspath("x") == joinpath(pwd(), "x"), ARGS, basename(PROGRAM_FILE))
ENV["STEPS"] = 3
println(ENV["STEPS"], get(ENV, "NO_SUCH_VARIABLE", "default"), haskey(ENV, "PATH"))
exit()
println("never")
