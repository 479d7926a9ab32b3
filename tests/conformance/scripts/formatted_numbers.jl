using Printf

for x in (0.0, -0.0, 2.5, -1234.5678, 999999.5, 1e-5, 1e100, 5e-324, Inf, NaN)
    @printf("%f|%10.2f|%-+9.0f|%#.0f|%010.3e|% E|%g|%#.3G|%a|%.2A|%d\n", x / 1e90, x / 1e3 % 1e9, x % 1e9,
        x % 10, x, x, x, x, x, x, x % 1e9)
end
for n in (0, 7, -255, typemin(Int))
    @printf "%d|%5i|%-5u|%+05d|%8.3d|%x|%#X|%#o|%#08x|%ld|%.1f\n" n n n n n n n n n n n
end
@printf("%d %d %x %d %.3f %.3f %.9f 100%%\n", true, 0xff, typemax(UInt), 4 // 2, 1 // 3, pi, 0.1f0)
for (width, text) in zip(4:6, ["é日", "plain", ""])
    @printf("[%*s] [%-6s] [%.2s] [%*.*f] [%3c]\n", width, text, text, text, 2width, width - 3, pi, 'é')
end
@printf("%s %s %s %s %#s %c%c\n", 1.5f0, [1, 2], :name, (1, "a"), :name, 65, "xy")
println(@sprintf("%.2f", 2.675), " ", repr(@sprintf("%5s", "a\"" * string(rand(1:1)))))
@printf(stderr, "%d is not in the output\n", 1)

buffer = IOBuffer()
@printf(buffer, "%03d:%s", 5, "five")
println(String(take!(buffer)))

for digits in 1:2
    println(Printf.format(Printf.Format("%.$(digits)f%% of %5s, %d"), 12.345, "all", 3))
end

start, seconds = time(), @elapsed total = sum(1:10)
measures = @timed (sleep(0.01); total + 1)
println(total, " ", measures.value, " ", seconds >= 0, " ", measures.time >= 0.01, " ", time() > start)
println(typeof(time_ns()), " ", @allocated(global kept = rand(1000)) >= 8000)
@debug "not shown" error("nor evaluated")
flush(stdout)
