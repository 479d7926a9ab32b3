function counters()
    count = 0
    return (() -> count += 1), (() -> count)
end
advance, read_count = counters()
advance()
copied_advance, copied_read = deepcopy([advance, read_count])
copied_advance()
copied_advance()
println(read_count(), copied_read(), deepcopy(advance) === advance)
