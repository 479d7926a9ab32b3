use super::builder::{Role::*, *};
use crate::Reason::*;

fn zeros() -> Function {
    function(|b, [n]| ret(&[b.zeros(n)]))
}

#[test]
fn a_shared_function_passes_demands_only_to_the_caller_that_made_them() {
    let entry = function(|b, [n, m, v]| {
        let x = b.first(v);
        b.call::<1>(1, &[x, m]);
        let length = b.value(Primitive::Size(0), &[v]);
        let [size] = b.call(1, &[n, length]);
        b.call::<1>(2, &[size]);
        ret(&[])
    });
    let plus = function(|b, [x, y]| ret(&[b.add(x, y)]));
    let roles = accepted(program(&[INT, INT, VECTOR], vec![entry, plus, zeros()])).0;
    assert_eq!(roles, [Static, Plain, Plain]);
}

#[test]
fn a_complex_parameter_takes_two_slots() {
    let entry = function(|b, [_, _, _, imaginary, _]| {
        b.zeros(imaginary);
        ret(&[])
    });
    let complex = ValueType { element: ElementType::C128, rank: None };
    assert_eq!(accepted(program(&[complex, complex, INT], vec![entry])).0, [Plain, Static, Plain]);
}

#[test]
fn only_control_that_selects_is_demanded() {
    let entry = function(|b, [same, undefined, check, selects, n]| {
        let x = b.choose(same, n, n);
        let x = b.choose(undefined, x, Operand::Undefined);
        let [size] = b.call(1, &[check, selects, x]);
        b.zeros(size);
        ret(&[])
    });
    let pick = function(|b, [check, selects, x]| {
        b.when(check, |_, _| throw());
        b.when(check, |_, to| jump(to, &[]));
        b.repeat(check, int(0), |b, trip| {
            b.when(check, |_, _| jump(trip.leave, &[int(0), int(0)]));
            trip.counter
        });
        b.when(selects, |_, _| ret(&[int(1)]));
        ret(&[x])
    });
    let expected = (vec![Plain, Plain, Plain, Static, Static], vec![false]);
    assert_eq!(accepted(program(&[INT; 5], vec![entry, pick])), expected);
}

#[test]
fn a_size_may_be_computed_in_an_arm_of_a_device_branch() {
    let entry = function(|b, [v, n]| {
        let x = b.first(v);
        b.when(x, |b, to| {
            let size = b.add(n, int(1));
            b.zeros(size);
            jump(to, &[])
        });
        ret(&[])
    });
    assert_eq!(accepted(program(&[VECTOR, INT], vec![entry])).0, [Plain, Static]);
}

#[test]
fn a_slot_carried_unchanged_through_a_call_is_its_initial_value() {
    let entry = function(|b, [trips, n]| {
        let last = b.repeat(trips, n, |b, trip| {
            b.zeros(trip.carried);
            b.call::<1>(1, &[trip.carried])[0]
        });
        b.zeros(last);
        ret(&[])
    });
    let identity = function(|_, [x]| ret(&[x]));
    let expected = (vec![Plain, Static], vec![false]);
    assert_eq!(accepted(program(&[INT, INT], vec![entry, identity])), expected);
}

#[test]
fn an_early_exit_matters_only_to_the_results_of_its_loop() {
    for (sized_after, exit_role) in [(false, Plain), (true, Static)] {
        let entry = function(|b, [trips, exit]| {
            let last = b.repeat(trips, int(1), |b, trip| {
                b.when(exit, |_, _| jump(trip.leave, &[trip.counter, trip.carried]));
                b.zeros(trip.carried);
                b.add(trip.carried, int(2))
            });
            b.zeros(if sized_after { last } else { int(1) });
            ret(&[])
        });
        let expected = (vec![Static, exit_role], vec![true]);
        assert_eq!(accepted(program(&[INT, INT], vec![entry])), expected);
    }
}

#[test]
fn a_counter_returned_from_a_loop_depends_on_the_exit() {
    let entry = function(|b, [v]| {
        let [size] = b.at(1).call(1, &[v]);
        b.at(2).zeros(size);
        ret(&[])
    });
    let find = function(|b, [v]| {
        b.repeat(int(9), int(0), |b, trip| {
            let found = b.first(v);
            b.when(found, |_, _| ret(&[trip.counter]));
            trip.carried
        });
        throw()
    });
    let expected = [(SizeDependsOnValues, vec![2])];
    assert_eq!(refused(program(&[VECTOR], vec![entry, find])), expected);
}

#[test]
fn a_map_is_unrolled_when_its_index_decides_a_size() {
    let entry = function(|b, [n]| {
        b.map(n, INT, |_, index| index);
        b.map(int(3), VECTOR, |b, index| b.zeros(index));
        ret(&[])
    });
    assert_eq!(accepted(program(&[INT], vec![entry])), (vec![Static], vec![false, true]));
}

#[test]
fn each_offending_line_is_refused_once_with_its_trace() {
    let entry = function(|b, [v]| {
        let x = b.at(1).first(v);
        b.at(2).call::<0>(1, &[int(1)]);
        b.at(3).call::<0>(1, &[x]);
        b.at(4).call::<0>(1, &[x]);
        ret(&[])
    });
    let user = function(|b, [n]| {
        b.at(5).call::<1>(2, &[n]);
        b.at(6).call::<1>(2, &[int(1)]);
        b.at(7).call::<1>(2, &[n]);
        ret(&[])
    });
    let refusals = refused(program(&[VECTOR], vec![entry, user, zeros()]));
    let lines: Vec<_> = refusals.iter().map(|it| it.1[1]).collect();
    assert_eq!(lines, [5, 7]);
    assert!(refusals.iter().all(|it| it.1.len() == 2 && [3, 4].contains(&it.1[0])));
}

#[test]
fn a_fault_wholly_in_the_prelude_is_credited_to_each_line_that_calls_it() {
    let entry = function(|b, [v]| {
        b.at(1).call::<1>(1, &[v]);
        b.at(2).call::<1>(1, &[v]);
        ret(&[])
    });
    let findall = function(|b, [v]| {
        let count = b.first(v);
        ret(&b.call::<1>(2, &[count]))
    });
    let expected = [1, 2].map(|line| (SizeDependsOnValues, vec![line]));
    assert_eq!(refused(program(&[VECTOR], vec![entry, findall, zeros()])), expected);
}

/// `f(n, x) = (x && (); n < 1 && return; g(n - 1, x))` and `g(n, x) = f(n, x)`
fn countdown(entry: Function) -> Vec<Function> {
    let f = function(|b, [n, x]| {
        b.when(x, |_, to| jump(to, &[]));
        let done = b.less(n, int(1));
        b.when(done, |_, _| ret(&[]));
        let next = b.add(n, int(-1));
        ret(&b.at(5).call::<0>(2, &[next, x]))
    });
    vec![entry, f, function(|b, [n, x]| ret(&b.at(6).call::<0>(1, &[n, x])))]
}

#[test]
fn the_guards_of_recursion_are_demanded() {
    let entry = function(|b, [n, x]| ret(&b.call::<0>(1, &[n, x])));
    assert_eq!(accepted(program(&[INT, INT], countdown(entry))).0, [Static, Plain]);

    let entry = function(|b, [v]| {
        let n = b.at(1).first(v);
        ret(&b.at(2).call::<0>(1, &[n, n]))
    });
    let expected = [(RecursionDependsOnValues, vec![2, 5])];
    assert_eq!(refused(program(&[VECTOR], countdown(entry))), expected);
}

#[test]
fn a_long_chain_of_doubled_calls_is_analysed_once_for_each_function() {
    let depth = 5000;
    let mut functions = vec![function(|b, [n, v]| {
        let [size, array] = b.call(1, &[n, v]);
        b.zeros(size);
        b.write(array);
        ret(&[])
    })];
    functions.extend((1..depth).map(|id| {
        function(|b, [n, v]| {
            let once = b.call::<2>(id + 1, &[n, v]);
            ret(&b.call::<2>(id + 1, &once))
        })
    }));
    functions.push(function(|b, [n, v]| {
        let new = b.zeros(n);
        ret(&[b.add(n, n), b.choose(n, v, new)])
    }));
    assert_eq!(accepted(program(&[INT, VECTOR], functions)).0, [Static, Mutated]);
}
