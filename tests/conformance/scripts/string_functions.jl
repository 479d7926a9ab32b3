each(values...) = println(join(map(repr, values), " "))

s = "  αβγ, déjà vu ,x\t\n"
each(strip(s), lstrip(s), rstrip(s), strip("xxaxx", 'x'), rstrip("1.500", ['0', '.']), strip(" "))
each(split(s), split(s, ','), split("a::b::", "::"; keepempty=false), split("aβc", ""), split(""))
each(split("a b c", ' '; limit=2), rsplit("a.b.c", "."; limit=2), split("a1b", isdigit), split("", ","))
each(lpad("é日", 6), rpad(1.5, 5), lpad(7, 3, '0'), rpad("a", 6, "xy"), textwidth("é日\u0301"), "ab"^2)
each(replace(s, "à" => "a", ' ' => ""), replace("aaa", "a" => "b"; count=2), replace("ab", "" => "-"))
each(replace("a1b2", isdigit => c -> c + 1), replace("ab", "a" => uppercase, "b" => 3))
each(startswith(s, "  α"), endswith(s, '\n'), occursin("vu", s), contains(s, 'z'), count("a", "banana"))
each(findfirst("βγ", s), findfirst('γ', s), findlast("a", "banana"), findnext(isspace, s, 3))
each(findprev(',', s, 12), findall("an", "banana"), findall('a', "banana"), findfirst("q", s))
each(uppercase("straße é"), lowercase("ÀΣ"), titlecase("the éND of-it"), uppercasefirst("élan"))
each(map(f -> f('é'), (isletter, islowercase, isuppercase, isspace, ispunct, isnumeric, isprint)))
each(length(s), lastindex("aβ"), nextind(s, 3), prevind(s, 5), thisind(s, 4), collect(eachindex("aβc")))
each(first(s, 4), last("aβγ", 2), first("ab", 5), chop("aβ"), chop("a"; head=2), chomp("a\r\n"), reverse("aβ"))
each(chopprefix("abc", "a"), chopsuffix("abc", "x"), filter(isletter, s), s[3:5], join(1:3, ", ", " and "))
each("\u200b\0" * "1\e\$", '\u85', escape_string("a\n\$\""), String([0x68, 0x69]), Symbol("a", 1))
word = SubString("hello", 2, 4)
each(word, typeof(word), word == "ell", word * "o", Dict("ell" => 1)[word], word < "f", cmp("b", "a"))
each(string(255; base=16, pad=4), parse(Int, " -0x1f "), parse(UInt8, "ff"; base=16), parse(Int, '7'))
each(parse(Float32, "0.1"), parse(Bool, "true"), parse(ComplexF64, "1e-2 - 2im"), parse.(Int, split("1 2")))
each([tryparse(Float64, t) for t in ["1e400", " 1.5\r", "-inf", "0x1p3", "1f0", "1,5", ""]])
each([tryparse(Int8, t) for t in ["127", "128", "-128", "1.0", "+", "+ 3"]])

m = match(r"(\w+)=(?<value>\d+)?(x)?", "so key=12;")
each(m, m.match, m[1], m[:value], m.offset, m.captures, match(r"z", "a"))
each(split("1,  2;3", r"[,;]\s*"), replace("a1 b22", r"([a-z])(\d+)" => s"\2\1"), occursin(r"^AB$"i, "ab\n"))
each([x.match for x in eachmatch(r"\d+", "1 22 333")], findfirst(r"b+", "abbc"), r"a\"b")

for work in (() -> parse(Float64, "1.2.3"), () -> parse(Int8, "300"), () -> s[4], () -> s[40])
    try
        work()
    catch e
        println(typeof(e))
    end
end
