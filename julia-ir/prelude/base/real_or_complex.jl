# Values that are real or complex according to the numbers, as eigenvalues are.

# Rust gets one type. That is the complex one, unless the entry has called this.
expect_real() = Core.expect_real()

unexpected_complex_result() =
    error("these numbers give a complex result, where Rust expects a real one; return `complex` of it")

# `A` with real elements if `is_real`, which only a real type `T` allows.
real_if(is_real, T, A) = T <: Real && is_real ? real(A) : A

# An array of such elements is real if all of them are.

flagged(x) = (eltype(x) <: Real, complex(x))
unflagged(items) = all(map(first, items)) ? map(item -> real(item[2]), items) : map(last, items)
tabulate_real_or_complex(f, sizes) = unflagged(Core.tabulate((place...) -> flagged(f(place...)), sizes))

function pack_real_or_complex(elements)
    items = map(flagged, elements)
    values = Core.pack(nothing, map(last, items))
    return all_of(first, items) ? map(real, values) : values
end
