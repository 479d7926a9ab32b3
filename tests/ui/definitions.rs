//! Errors in definitions are reported even if nothing uses them.

use julia_xla::julia;

julia! {
    struct Child <: Int end
    not_a_type(x::1) = x
    too_many(x::Vector{Int,2}) = x
    out_of_bounds(x::Complex{Nothing}) = x
    early_vararg(xs::Vararg{Int}, y) = y
}

julia! {
    using .Absent

    const LIMIT = 1
    LIMIT = 2
}

julia! {
    using Statistic

    middle_of(v::Vector{Float64}) = median(v)
}

julia! {
    using Plots

    total = 0
    for i in 1:3
        total += i
    end
    plot(total)

    area(r::Float64) = r^2
}

fn main() {}
