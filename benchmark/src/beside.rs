//! Times short calls alone, and beside a call that never ends.

use std::thread;
use std::time::{Duration, Instant};

use julia_xla::ndarray::{Array1, Array2};
use julia_xla::{Cancellation, DeviceArray, Error, ErrorKind, Limits};

use crate::Outcome;
use crate::options::Options;
use crate::ours::small_call;
use crate::report::{Report, median, summary};

pub const ROW: &[&str] = &["beside"];

const ROUNDS: usize = 5;
const CALLS_PER_ROUND: u32 = 2000;
/// For the long call to reach its loop.
const HEAD_START: Duration = Duration::from_millis(200);

julia_xla::julia! {
    product(A::Matrix{Float32}) = A * A

    function power_iteration(A::Matrix{Float32}, x::Vector{Float32})
        while true
            y = A * x
            y ./= maximum(abs, y)
            maximum(abs, y .- x) < 1f-6 && return y
            x = y
        end
    end
}

pub fn run(options: &Options, report: &mut Report) -> Outcome<()> {
    let x = DeviceArray::from_ndarray(&Array1::ones(8))?;
    let a = DeviceArray::from_ndarray(&Array2::ones((64, 64)))?;
    let endless = || power_iteration(&a, &Array1::from_elem(64, f32::NAN)).map(drop);
    Limits::new().run(|| power_iteration::compile(&a, &Array1::ones(64)))?;

    report.start_table(&["short call", "alone", "beside an endless call", "÷ alone"]);
    let mut row = |title, short: &dyn Fn() -> Result<(), Error>| -> Outcome<()> {
        let (mut alone, mut beside) = (Vec::new(), Vec::new());
        for _ in 0..if options.is_quick { 1 } else { ROUNDS } {
            alone.push(time(short)?);
            beside.push(during(endless, || time(short))?);
        }
        let ratio = median(&beside) / median(&alone);
        println!("| {title} | {} | {} | {ratio:.2} |", summary(&alone), summary(&beside));
        report.at_most(&format!("{title} beside an endless call"), "of its own time", ratio, 2.0);
        Ok(())
    };
    row("a cached call", &|| small_call(&x).map(drop))?;
    row("a 64×64 product", &|| product(&a).map(drop))
}

/// Seconds for each call but the first, which may load an executable.
fn time(call: &dyn Fn() -> Result<(), Error>) -> Result<f64, Error> {
    call()?;
    let start = Instant::now();
    (0..CALLS_PER_ROUND).try_for_each(|_| call())?;
    Ok(start.elapsed().as_secs_f64() / f64::from(CALLS_PER_ROUND))
}

fn during<T>(
    endless: impl FnOnce() -> Result<(), Error> + Send,
    work: impl FnOnce() -> Result<T, Error>,
) -> Outcome<T> {
    let cancellation = Cancellation::new();
    let limits = Limits::new().cancellation(&cancellation);
    thread::scope(|scope| {
        let long = scope.spawn(|| limits.run(endless));
        thread::sleep(HEAD_START);
        let outcome = work();
        cancellation.cancel();
        match long.join() {
            Ok(Err(error)) if error.kind() == ErrorKind::Cancelled => Ok(outcome?),
            ended => Err(format!("the endless call ended with {ended:?}").into()),
        }
    })
}
