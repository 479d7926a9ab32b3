use std::time::{Duration, Instant};

use julia_xla::ndarray::array;
use julia_xla::{ErrorKind, Limits, Streams, julia};

use crate::kind;

julia! {
    using XLA

    pick(v, k) = v[k]
    pick_positive(v::Vector{Float64}, k::Int) = pick(filter(>(0), v), k)

    function announce(v::Vector{Float64})
        for x in v[v .!= 0]
            try
                println("root ", sqrt(x))
            catch
                println("none for $x in ", unique(v))
            finally
                outfeed(x)
            end
        end
    end

    function stubborn(x::Float64)
        trail = [x]
        while trail[1] > 0
            try
                while trail[1] > 0
                    pushfirst!(trail, pop!(trail) / 2)
                end
            catch
            end
        end
        length(trail)
    end

    fed_length() = length(filter(iseven, 1:infeed(Int)))

    branch(x) = x < 1 ? 1 : branch(x - 1) + branch(x - 1)
    leaves(v::Vector{Float64}) = branch(v[1])
}

#[test]
fn an_error_has_its_julia_lines() {
    let error = pick_positive(&array![1., -2., 3.], 3).unwrap_err();
    assert_eq!(error.message(), "2-element Vector{Float64} has no element at index [3]");
    assert_eq!(error.trace().iter().map(|it| it.line()).collect::<Vec<_>>(), [11, 12]);
}

#[test]
fn printing_and_streams_keep_their_order() {
    let (mut printed, mut fed) = (Vec::new(), Vec::new());
    let mut streams = Streams::new().print_to(&mut printed).outfeed(|x: f64| fed.push(x));
    streams.run(|| announce(&array![4., 0., -1., 4.])).unwrap();
    drop(streams);
    let expected = "root 2.0\nnone for -1.0 in [4.0, 0.0, -1.0]\nroot 2.0\n";
    assert_eq!((String::from_utf8(printed).unwrap().as_str(), fed), (expected, vec![4., -1., 4.]));
}

#[test]
fn no_catch_outlasts_a_limit() {
    let budget = Limits::new().budget(100_000);
    assert_eq!(kind(budget.run(|| stubborn(1.))), Ok(1));
    assert_eq!(kind(budget.run(|| stubborn(f64::INFINITY))), Err(ErrorKind::BudgetExceeded));
    let deadline = Limits::new().deadline(Instant::now() + Duration::from_millis(50));
    assert_eq!(kind(deadline.run(|| stubborn(f64::INFINITY))), Err(ErrorKind::DeadlineExceeded));
}

#[test]
fn a_budget_stops_recursion_without_a_loop() {
    let budget = Limits::new().budget(100_000);
    assert_eq!(kind(budget.run(|| leaves(&array![5.]))), Ok(32));
    assert_eq!(kind(budget.run(|| leaves(&array![200.]))), Err(ErrorKind::BudgetExceeded));
}

#[test]
fn an_infeed_may_decide_a_size() {
    assert_eq!(kind(Streams::new().infeed([7_i64]).run(fed_length)), Ok(3));
}
