op = Symbol(split("jump 4")[1])
println(op, op == :jump, op === :add, op in (:add, :jump), op < :z, op isa Symbol)
println(Dict(:jump => 1, :add => 2)[op], [op, :add], (op, 1), deepcopy(op))
println(repr(op), repr(Symbol(op, " x")), repr(Symbol(split("+ 1")[1])), repr(Symbol(length("$op"), op)))

table = Dict{Symbol,Int}()
for i in 1:parse(Int, "3")
    table[Symbol("x", i)] = i
end
println(table[:x2], sort(collect(keys(table))))

struct Instruction; op::Symbol; amount::Int; end
program = [Instruction(Symbol(word), 1) for word in split("add jump")]
println(program, program[1] == Instruction(:add, 1))

scaled(; factor=1) = 2factor
println(scaled(; Dict(Symbol(strip(" factor")) => 4)...))
println([Symbol(strip(text)) for text in ["==", "", "true"]], (:(==), Symbol(""), Symbol("true")))
println([Symbol(word) == name for word in split("abcdefg abcdefgh abcdefgi a"), name in (:abcdefg, :abcdefgh, :a)])
