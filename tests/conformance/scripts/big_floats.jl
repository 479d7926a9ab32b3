# BigFloat: every digit of each result, at several precisions and in several rounding modes.

third = big(1) / 3
for x in [third, 1 - third, 0.1 * third, sqrt(big(2)), third^-7, third^third, big(81)^0.75, big(π),
          exp(third), log(third), sin(big(10)^20), atan(third, -2), tanh(third), big"0.1", big(0.1),
          big"1e-5", big"1234567.0", -third * 0, third / 0, eps(third), nextfloat(third),
          floatmax(BigFloat), round(big(7) / 2), mod(-third, 2), BigFloat(π; precision=50),
          BigFloat(2 // 3, RoundDown), setrounding(() -> 1 + big"1e-200", BigFloat, RoundUp),
          setprecision(() -> big(1) / 7, 64)]
    println(x)
end
println((Float64(third), Float64(big"1e-320"), ceil(Int, third), exponent(third)))
println((big(π) < π, third > 1 // 3, third == 1 / 3, big(NaN) < 1, precision(third)))

setprecision(100)
println(big(1) / 7, " ", precision(BigFloat))
try
    log(-third)
catch e
    println(e isa DomainError)
end
