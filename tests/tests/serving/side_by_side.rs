//! Calls that never end, and the others beside them. A test that fails here hangs, until `Child`
//! ends it.

use std::sync::{Barrier, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use julia_xla::ndarray::{Array1, Array2, Axis, Ix2, array};
use julia_xla::{
    Cancellation, Config, DeviceArray, Error, ErrorKind, Limits, Mesh, Streams, julia,
};

use crate::child::{Child, plays_child};
use crate::recorder::Recorder;

julia! {
    using XLA

    # It never ends for a NaN. The product before the loop leaves that on a thread of the pool.
    function settle(W::Matrix{Float32}, x::Float32)
        level = x * maximum(W .* W .+ W)
        while !(level < 1)
            level /= 2
        end
        level
    end

    scaled(W::Matrix{Float32}, by::Float32) = W .* by
    ranked(v::Vector{Float32}) = sortperm(v)

    function drain!(v::Vector{Float32})
        while !(sum(v) < 1)
            v ./= 2
        end
    end

    function relay(n::Int)
        outfeed(n)
        n
    end
}

const SIZE: (usize, usize) = (600, 600);

/// Returns when `count` threads have each started a run of `call`.
fn start_endless<T>(
    recorder: &Recorder,
    count: usize,
    call: impl Fn() -> T + Send + Clone + 'static,
) {
    let expected = recorder.count("run") + count;
    for call in vec![call; count] {
        thread::spawn(move || drop(call()));
    }
    while recorder.count("run") < expected {
        thread::sleep(Duration::from_millis(5));
    }
    // Nothing tells when they have reached their loops. Too short a pause cannot fail a test.
    thread::sleep(Duration::from_millis(300));
}

fn goes_on() -> Result<(), Error> {
    let recorder = Recorder::install();
    let w = DeviceArray::<f32, Ix2>::from_ndarray(&Array2::ones(SIZE))?;
    assert_eq!(settle(&w, 3.)?, 0.75);
    assert_eq!(ranked(&array![2., 1., 3.])?.to_ndarray()?, array![2, 1, 3]);
    let shared = w.clone();
    start_endless(&recorder, 3, move || settle(&shared, f32::NAN));

    assert_eq!(settle(&w, 5.)?, 0.625);
    assert_eq!(ranked(&array![3., 1., 2.])?.to_ndarray()?, array![2, 3, 1]);
    assert_eq!(scaled(&scaled(&w, 2.)?, 3.)?.to_ndarray()?, Array2::from_elem(SIZE, 6.));
    let mut v = DeviceArray::from_ndarray(&array![1., 2.])?;
    let before = v.clone();
    drain_mut(&mut v)?;
    assert_eq!((v.to_ndarray()?, before.to_ndarray()?), (array![0.25, 0.5], array![1., 2.]));

    let mut v = DeviceArray::from_ndarray(&array![f32::INFINITY, 2.])?;
    Limits::new().run(|| drain_mut::compile(&v))?;
    let limits = Limits::new().deadline(Instant::now() + Duration::from_millis(200));
    assert_eq!(limits.run(|| drain_mut(&mut v)).unwrap_err().kind(), ErrorKind::DeadlineExceeded);
    assert_eq!(v.to_ndarray()?, array![f32::INFINITY, 2.]);
    Ok(())
}

#[test]
fn calls_go_on_beside_endless_ones_with_the_same_function_and_weights() {
    if !plays_child(goes_on) {
        Child::new().run();
    }
}

#[test]
fn calls_go_on_with_a_single_core() {
    if !plays_child(goes_on) {
        Child::new().with("PJRT_NPROC", "1").run();
    }
}

fn goes_on_across_a_mesh() -> Result<(), Error> {
    Config::new().cpu_devices(2).apply()?;
    let (recorder, halves) = (Recorder::install(), Mesh::new(2)?.along(Axis(0)));
    let sharded = move |v: Array1<f32>| DeviceArray::from_ndarray_sharded(&v, &halves);
    let endless = sharded(array![f32::NAN, 1.])?;
    start_endless(&recorder, 1, move || drain_mut(&mut endless.clone()));

    let mut v = sharded(array![1., 2.])?;
    drain_mut(&mut v)?;
    assert_eq!(v.to_ndarray()?, array![0.25, 0.5]);
    let w = DeviceArray::from_ndarray_sharded(&Array2::ones(SIZE), &Mesh::new(2)?.along(Axis(1)))?;
    assert_eq!((settle(&w, 3.)?, settle(&Array2::ones(SIZE), 5.)?), (0.75, 0.625));
    Ok(())
}

#[test]
fn calls_go_on_beside_an_endless_one_across_a_mesh() {
    if !plays_child(goes_on_across_a_mesh) {
        Child::new().run();
    }
}

#[test]
fn runs_of_one_function_can_all_wait_for_each_other() {
    const CALLERS: i64 = 5;
    let (all_inside, (report, reported)) = (Barrier::new(CALLERS as usize), mpsc::channel());
    thread::scope(|scope| {
        for n in 0..CALLERS {
            let (all_inside, report) = (&all_inside, &report);
            scope.spawn(move || {
                let mut streams = Streams::new().outfeed(|_: i64| _ = all_inside.wait());
                report.send(streams.run(|| relay(n)).unwrap()).unwrap();
            });
        }
    });
    assert_eq!(reported.try_iter().sum::<i64>(), 10);
}

fn gives_up() -> Result<(), Error> {
    let (recorder, held) = Recorder::holding("compile");
    let call = |length| scaled(&Array2::ones((length, 1)), 2.);
    let soon = || Limits::new().deadline(Instant::now() + Duration::from_millis(100));
    // The first waits for its own compilation, the second for the first's, and the last for a place.
    for length in [1, 1, 2, 3, 4, 5, 6, 7, 8, 9] {
        assert_eq!(soon().run(|| call(length)).unwrap_err().kind(), ErrorKind::DeadlineExceeded);
    }
    let cancellation = Cancellation::new();
    let task = Limits::new().cancellation(&cancellation).run(|| julia_xla::spawn(move || call(1)));
    thread::sleep(Duration::from_millis(50));
    cancellation.cancel();
    assert_eq!(pollster::block_on(task).unwrap_err().kind(), ErrorKind::Cancelled);

    drop(held);
    assert_eq!(Limits::new().run(|| call(1))?.to_ndarray()?, array![[2.]]);
    let first = recorder.lines().into_iter().filter(|line| line.contains("Float32[1×1]"));
    assert_eq!(first.count(), 1, "the compilation that was given up was not kept");
    Ok(())
}

#[test]
fn limits_end_the_wait_for_a_compilation_which_goes_on() {
    if !plays_child(gives_up) {
        Child::new().run();
    }
}

fn bursts() -> Result<(), Error> {
    const SIZES: usize = 20;
    let (recorder, held) = Recorder::holding("compile");
    let call = |length| move || scaled(&Array2::ones((length, 1)), 2.)?.to_ndarray();
    let tasks: Vec<_> = (1..=SIZES).map(|length| julia_xla::spawn(call(length))).collect();
    while recorder.count("call") < SIZES || recorder.count("compile") < 2 {
        thread::sleep(Duration::from_millis(5));
    }
    thread::sleep(Duration::from_millis(200));
    assert!(recorder.count("build_graph") <= 8, "{:?}", recorder.lines());
    drop(held);
    for (length, task) in (1..).zip(tasks) {
        assert_eq!(pollster::block_on(task)?, Array2::from_elem((length, 1), 2.));
    }
    Ok(())
}

#[test]
fn a_burst_of_new_sizes_compiles_a_few_at_a_time() {
    if !plays_child(bursts) {
        Child::new().run();
    }
}
