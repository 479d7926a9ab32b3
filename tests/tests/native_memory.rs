//! The memory of host code. This is a process of its own, so that no other test moves its figures.

use julia_xla::ndarray::array;
use julia_xla::{ErrorKind, julia};

julia! {
    mutable struct Link
        load::Vector{Float64}
        next::Union{Nothing,Link}
    end

    function rings(count::Int)
        total = 0.0
        for k in 1:count
            a = Link(fill(1.0, 100 + k % 100), nothing)
            a.next = Link([2.0], a)
            total += a.next.next.load[end]
        end
        total
    end

    depth(x) = x < 1 ? 0 : 1 + depth(x - 1)
    descend(v::Vector{Float64}) = depth(v[1])
    enlarged(v::Vector{Int}) = length(resize!([1.0], v[1]))
}

fn peak_mib() -> usize {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let line = status.lines().find(|line| line.starts_with("VmHWM:")).unwrap();
    line.split_whitespace().nth(1).unwrap().parse::<usize>().unwrap() >> 10
}

#[test]
fn cycles_are_freed_and_excess_is_an_error() {
    assert_eq!(rings(20_000).unwrap(), 20_000.);
    let before = peak_mib();
    // Each of these would keep over 100 MiB.
    assert_eq!(rings(500_000).unwrap(), 500_000.);
    (0..100_000).for_each(|_| assert_eq!(rings(2).unwrap(), 2.));
    assert!(peak_mib() < before + 16, "from {before} to {} MiB", peak_mib());

    let on_small_stack = std::thread::Builder::new().stack_size(256 << 10).spawn(|| {
        assert_eq!(descend(&array![1e18]).unwrap_err().kind(), ErrorKind::StackOverflowError);
        assert_eq!(descend(&array![1e5]).unwrap(), 100_000);
    });
    on_small_stack.unwrap().join().unwrap();
    assert_eq!(enlarged(&array![1 << 38]).unwrap_err().kind(), ErrorKind::OutOfMemoryError);
    assert_eq!(enlarged(&array![3]).unwrap(), 3);
}
