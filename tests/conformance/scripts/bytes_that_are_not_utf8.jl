# A line of a file in Latin-1, and other broken sequences.
line = "caf\xe9; 3.5; \xb5m"
fields = strip.(split(line, ';'))
println(codeunits.(fields) .|> collect, " ", parse(Float64, fields[2]))
for text in (line, "\xe2\x82", "\xc0\x80z", "\xf0\x80\x80\x80", "\xff\xfe", "\ud800")
    characters = collect(text)
    println(length(text), " ", isvalid(text), " ", join(characters) == text, " ", isvalid.(characters))
    println(repr(text), " ", ncodeunits.(characters), " ", collect(codeunits(reverse(text))))
end
c = line[4]
println(repr(c), " ", c == '\xe9', " ", c == 'é', " ", c == '\ufffd', " ", isletter(c), " ", c < '€', " ", c > 'é')
println(try Int(c) catch error; error isa Base.InvalidCharError end)
