using Printf

struct Money
    cents::Int
end
Base.show(io::IO, m::Money) =
    get(io, :compact, false) ? print(io, m.cents ÷ 100) : @printf(io, "\$%.2f", m.cents / 100)

struct Account
    owner::String
    balance::Money
end
function Base.show(io::IO, ::MIME"text/plain", a::Account)
    println(io, "Account of ", a.owner)
    print(io, "  balance: ", a.balance)
end

struct Tag
    name::String
end
Base.print(io::IO, t::Tag) = print(io, '#', t.name)
Base.show(io::IO, ::MIME"text/plain", t::Tag) = write(io, "tag ", t.name)

struct Tree
    children::Vector{Tree}
end
Base.show(io::IO, t::Tree) = (print(io, "<"); join(io, t.children, " "); print(io, ">"))

struct Overdrawn <: Exception
    by::Money
end
Base.showerror(io::IO, e::Overdrawn) = print(io, "overdrawn by ", e.by)

m = Money(1250)
a = Account("Ada", m)
println(m, " $m ", string(m), " ", repr(m), " ", [m], " ", (m, 1), " ", Dict(1 => m), " ", lpad(m, 8))
@show m a
display(a)
display([a])
display([m, Money(5)])
display([m m])
println(Tag("x"), " $(Tag("y")) ", repr(Tag("z")), " ", join([Tag("a"), Tag("b")], ", "))
display([Tag("a")])
println(repr("text/plain", a), sprint(show, m; context=:compact => true))
println(Tree([Tree([]), Tree([Tree([])])]))
println(sprint(showerror, Overdrawn(m)))

io = IOBuffer()
print(IOContext(io, :compact => true), 1 / 3, " ", m, " ", [1 / 3])
println(io, write(io, 'é', " ", 0x41))
printstyled(io, "plain"; color=:red, bold=true)
println(devnull, "nothing")
println(String(take!(io)), position(io), sprint(io -> print(io, 1, 2)))
