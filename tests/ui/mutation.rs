//! Writes that cannot be compiled.

use julia_xla::julia;

julia! {
    const TABLE = zeros(3)
    remember(x::Float64) = (TABLE[1] = x)

    function count(n::Int)
        global total = n
    end

    mutable struct Counter
        n::Int
    end
    nested!(pair::Tuple{Counter,Int}) = (pair[1].n += pair[2])
}

fn main() {}
