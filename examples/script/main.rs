//! Runs a Julia script as it is.

julia_xla::include_julia!("cooling.jl");

fn main() -> Result<(), julia_xla::Error> {
    run_top_level()
}
