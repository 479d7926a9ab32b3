# A count has the type in which its range was given a length, also through a lazy iterator.
given(n::UInt64) = length(StepRangeLen(4, 3, n))
of_elements(start::UInt64) = length(StepRangeLen(start, 3, 5))
derived(n::UInt64) = (r = StepRangeLen(4, 3, n); (size(r .+ 1), length(reverse(r)), length(2 * r)))
skipped(n::UInt64) = length(Iterators.drop(StepRangeLen(4, 3, n), 2))
paired(n::UInt64) = (length(zip(UInt64(1):n, 1:3)), length(2x for x in UInt64(1):n))

#? given(UInt64(6))
#? of_elements(UInt64(6))
#? derived(UInt64(6))
#? skipped(UInt64(6))
#? skipped(UInt64(1))
#? paired(UInt64(6))
