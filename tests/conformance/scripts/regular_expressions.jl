each(values...) = (foreach(x -> print(repr(x), " "), values); println())

m = match(r"(\w+)=(?<value>\d+)?(x)?", "so key=12;")
each(m, m.match, m[1], m[:value], m.offset, m.captures, match(r"z", "a"))
each(split("1,  2;3", r"[,;]\s*"), replace("a1 b22", r"([a-z])(\d+)" => s"\2\1"), occursin(r"^AB$"i, "ab\n"))
each(occursin(r"^[^(){}[\]]*$", "a[b"), match(r"[({[]", "x[").offset, findfirst(r"[[:digit:]&~]+", "a&1~"))
each([x.match for x in eachmatch(r"\d+", "1 22 333")], findfirst(r"b+", "abbc"), r"a\"b")

# Under `x`, a space or a `#` still counts inside brackets.
println(match(r"(\d+) [a-z #]+ # the rest"x, "12 a #b!").match, "|")
println(occursin(r"^ [^ ]+ $"x, "a b"), " ", occursin(r"a[ ]b", "a b"))
println(occursin(r"\<b\>", "a b c"), " ", match(r"[\<\>]+\w\>", "a<<b>").match)
print(replace("a\nb\n", r"^"m => "> "), replace("a\n", r"$"m => "!"), "\n")

found(r, text) = [x.match for x in eachmatch(r, text)]
each(found(r"(?<=\$)\d+(?!%)", "\$10 \$25% 7"), found(r"(\w)\1", "aabcdd"), found(r"(?<q>['\"]).*?\k<q>", "'a\"' \"b\""))
each(found(r"a*", "baac"), found(r"|a", "aa"), match(r"(a*)*b", "aab").captures, match(r"(a|ab)(c|bcd)*+d?", "abcd"))
each(found(r"\w+", "naïve λ₁ 日本"), found(r"\p{Lu}\p{Ll}*", "Ärger über Öl"), occursin(r"É"i, "é"), found(r"\b", "a b"))
each([x.match for x in eachmatch(r"aa", "aaaa", overlap=true)], haskey(m, :value), haskey(m, "key"), m.regex == r"a")
each(chopprefix("abc", r"a|ab"), chopsuffix("abcbc", r"(bc)+"), startswith("ab", r"b"), endswith("ab", r"a|ab"))
each(replace("ab", r"(?<first>a)(x)?" => s"[\g<first>\2\0\\\n]"), split("a1b", r"(?=\d)|(?<=\d)"))
each(try Regex("(a") catch error; typeof(error) end)
each(replace("baac", r"a*" => "-"), replace("a,b", r"[^,]*" => "x"), replace("ab", "a" => "1", "" => "-"))
each(replace("ab", "" => "-"), replace("aab", r"a*" => "-", count=2), replace("", r"a*" => "-"))
