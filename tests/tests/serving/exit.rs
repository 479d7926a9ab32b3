//! Ending the process from another thread, at any moment of starting, compiling and running.

use std::time::Duration;
use std::{env, process, thread};

use julia_xla::ndarray::Array2;
use julia_xla::{Error, julia};

use crate::child::{Child, plays_child};

const DELAY_VARIABLE: &str = "JULIA_XLA_TEST_DELAY_MS";

julia! {
    layer(A::Matrix{Float32}) = sum(tanh.(A * A) .+ sort(A; dims=1))

    function spin(x::Float64)
        while x != 0
            x /= 2
        end
        x
    end
}

fn exits_amid_calls() -> Result<(), Error> {
    let call = |size| layer(&Array2::ones((size, size)));
    thread::spawn(move || (2..).try_for_each(|size| call(size).map(drop)));
    thread::spawn(move || while call(64).is_ok() {});
    let delay: u64 = env::var(DELAY_VARIABLE).unwrap().parse().unwrap();
    if delay % 2 == 1 {
        thread::spawn(|| spin(f64::NAN));
    }
    thread::sleep(Duration::from_millis(delay));
    process::exit(42)
}

/// `EXIT_RUNS` asks for more.
#[test]
fn no_exit_crashes_or_hangs() {
    if plays_child(exits_amid_calls) {
        return;
    }
    let runs: u64 = env::var("EXIT_RUNS").map_or(12, |runs| runs.parse().unwrap());
    for run in 0..runs {
        let delay = if run.is_multiple_of(3) { run * 7 % 100 } else { run * 97 % 1000 };
        Child::new().with(DELAY_VARIABLE, delay.to_string()).exits_with(42);
    }
}
