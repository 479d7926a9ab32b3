tenth() = big"0.1"
setprecision(64)
println(precision(tenth()), " ", precision(big"0.1"))
later() = big"0.3"
begin
    setprecision(100)
    println(precision(big"0.1"), " ", precision(BigFloat("0.1")))
end
for bits in (20, 30)
    setprecision(bits)
    println(precision(big"0.7"), " ", precision(later()), " ", later() + tenth())
end
