# Clocks, and what `@time` and its kin call.

time() = Core.perform("process.microseconds_since_1970")[2] / 1e6
time_ns() = Core.perform("process.nanoseconds")[2] % UInt64

function sleep(seconds::Real)
    seconds >= 0 || argument_error("cannot sleep for ", seconds, " seconds")
    Core.perform("process.sleep", Float64(seconds))
    return nothing
end

allocated_bytes() = Core.perform("run.allocated")[2]

# Asking takes some bytes itself, which are not the expression's.
function start_measuring()
    start, before, after = time_ns(), allocated_bytes(), allocated_bytes()
    return start, after + (after - before)
end

function measured((start, before), value)
    bytes = max(allocated_bytes() - before, 0)
    return (; value, time=(time_ns() - start) / 1e9, bytes, gctime=0.0, gcstats=nothing,
        lock_conflicts=0, compile_time=0.0, recompile_time=0.0)
end

seconds_taken(measures) = measures.time
bytes_taken(measures) = measures.bytes

function report_time(measures, label)
    label === nothing ? print_format(stdout, "%10.6f seconds\n", measures.time) :
    print_format(stdout, "%s: %.6f seconds\n", label, measures.time)
    return measures.value
end
