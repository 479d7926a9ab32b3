//! Beside other entries, a function that takes text or a list has its errors reported at its calls.

use julia_xla::julia;

julia! {
    plain(x::Int) = x
    never_called(path::String) = stat(path)
    mistyped(texts::Vector{String}) = lenght(texts)
    nested!(pair::Tuple{Vector{String},Int}) = resize!(pair[1], pair[2])
}

fn main() -> Result<(), julia_xla::Error> {
    let _: i64 = mistyped(&["a"])?;
    nested_mut((&["a"], 0))?;
    Ok(())
}
