//! Times a matrix-vector product with weights of each width.

use std::time::Instant;

use julia_xla::Error;

use crate::Outcome;
use crate::options::Options;
use crate::report::{Report, median, summary};

pub const ROW: &[&str] = &["narrow"];

const SIZE: i64 = 8192;
const ROUNDS: usize = 25;

julia_xla::julia! {
    using BFloat16s

    function operands(n::Int)
        W = randn(Float32, n, n)
        return W, BFloat16.(W), Float16.(W), round.(Int8, 16 .* W), randn(Float32, n)
    end

    single(W::Matrix{Float32}, x::Vector{Float32}) = W * x
    brain(W::Matrix{BFloat16}, x::Vector{Float32}) = W * x
    half(W::Matrix{Float16}, x::Vector{Float32}) = W * x
    bytes(W::Matrix{Int8}, x::Vector{Float32}) = W * x
}

pub fn run(options: &Options, report: &mut Report) -> Outcome<()> {
    let (as_single, as_brain, as_half, as_bytes, x) = operands(SIZE)?;
    let products: [&dyn Fn() -> Result<_, Error>; 4] =
        [&|| single(&as_single, &x), &|| brain(&as_brain, &x), &|| half(&as_half, &x), &|| {
            bytes(&as_bytes, &x)
        }];
    let mut times = [const { Vec::new() }; 4];
    for round in 0..=if options.is_quick { 1 } else { ROUNDS } {
        for (product, times) in products.iter().zip(&mut times) {
            let start = Instant::now();
            product()?;
            times.extend((round > 0).then(|| start.elapsed().as_secs_f64()));
        }
    }
    report.start_table(&["weights", "W * x", "÷ Float32"]);
    let targets =
        [("Float32", None), ("BFloat16", Some(0.6)), ("Float16", Some(0.6)), ("Int8", Some(0.4))];
    for ((name, most), own) in targets.into_iter().zip(&times) {
        let ratio = median(own) / median(&times[0]);
        println!("| {name} | {} | {ratio:.2} |", summary(own));
        if let Some(most) = most {
            report.at_most(&format!("{name} weights"), "of Float32's time", ratio, most);
        }
    }
    Ok(())
}
