//! Valid Julia outside the subset, each with the way round.

use julia_xla::julia;

julia! {
    prints(x::Int) = dump(x)
    shows(x::Int) = @allocations(x)
    wide(x::Int) = BigInt(x)
    quoted(x::Int) = :(x + 1)
}

fn main() {}
