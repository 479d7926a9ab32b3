//! The way round parts of Julia's libraries that are not implemented.

const GROUPS: &[(&[&str], &str)] = &[
    (&["factorize"], "its type depends on the values; choose `lu`, `cholesky` or `qr`"),
    (
        &["eval", "esc", "gensym", "macroexpand", "Meta"],
        "code is built during `cargo build`: use a macro, or an `eval` at top level",
    ),
];

pub fn instead_of(name: &str) -> &'static str {
    let group = GROUPS.iter().find(|(names, _)| names.contains(&name));
    group.map_or(
        "define it in your own code, from the functions in docs/subset.md",
        |(_, advice)| advice,
    )
}

/// What Julia calls something that has this name in Rust or in Python.
pub fn julia_spelling(name: &str) -> Option<&'static str> {
    Some(match name {
        "f32" | "float32" => "Float32",
        "f64" | "float64" | "Float" | "Double" => "Float64",
        "i32" => "Int32",
        "i64" | "isize" | "usize" | "int" => "Int",
        "u8" => "UInt8",
        "u32" => "UInt32",
        "u64" => "UInt64",
        "Vec" => "Vector",
        "None" | "null" => "nothing",
        "True" => "true",
        "False" => "false",
        "len" => "length",
        "shape" => "size",
        "pow" | "powi" | "powf" => "^",
        "ln" => "log",
        "elif" | "elsif" => "elseif",
        _ => return None,
    })
}
