using Printf, Test

report(e) = println(sprint(showerror, e), " | ", e.msg, " | ", e isa DomainError ? typeof(e) : e)

for k in 1:4
    try
        k == 1 && throw(ArgumentError("a"))
        k == 2 && throw(DomainError(k, "b"))
        @assert k != 3 "c"
        error(@sprintf("off by %.1e", k / 3))
    catch e
        report(e)
    end
end

for k in 1:4
    try
        k == 1 ? read("none.txt", String) : k == 2 ? parse(Float64, "1.2.3") : k == 3 ? parse(Int8, "300") : "é"[2]
    catch e
        println(typeof(e), " ", e isa SystemError && occursin("none.txt", sprint(showerror, e)))
    end
end

@test 1.0 ≈ 1.05 atol = 0.1
@test_throws DimensionMismatch [1, 2] + [1, 2, 3]
@test_throws "oops" error("oops there")
println("tested")
