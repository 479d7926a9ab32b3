//! Leaves the routines out of a build that is not optimised, where XLA's own code is far faster.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(has_routines)");
    let is_optimized = env::var("OPT_LEVEL").is_ok_and(|level| level == "2" || level == "3");
    if is_optimized && env::var("CARGO_CFG_TARGET_ARCH").is_ok_and(|name| name == "x86_64") {
        println!("cargo::rustc-cfg=has_routines");
    }
}
