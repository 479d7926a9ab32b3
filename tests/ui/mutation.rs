//! Writes that cannot be compiled.

use julia_xla::julia;

julia! {
    mutable struct Counter
        n::Int
    end
    nested!(pair::Tuple{Counter,Int}) = (pair[1].n += pair[2])
}

fn main() {}
