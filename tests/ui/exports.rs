//! Functions that cannot become Rust functions.

use julia_xla::{include_julia, julia};

include_julia!("julia/exports.jl", exports = [duoble, generic, "∇f", SCALE]);

julia! {
    export open_rank, table, tree, overloaded, absent

    open_rank(A::Array{Float32}) = A
    table(d::Dict{String,Int}) = 1
    struct Tree
        children::Vector{Tree}
    end
    tree(t::Tree) = 1
    overloaded(x::Int) = x
    overloaded(x::Float64) = x
}

julia! {
    reset!(x::Int) = x
    reset_mut(x::Int) = x
    returns_table(x::Int) = Dict(x => x)
    returns_tables(x::Int) = [Dict(x => x)]
    returns_grid(v::Vector{Int}) = fill(v, 2, 2)
    struct Loose
        x
    end
    returns_loose(x::Int) = [Loose(x)]
    struct Branch
        twigs::Vector{Branch}
    end
    returns_branch(n::Int) = Branch([Branch(Branch[]) for _ in 1:n])
}

julia! {
    mistyped(text::String) = lenght(text)
}

fn main() {}
