use super::builder::{Role::*, *};
use crate::Reason::*;

fn fill() -> Function {
    function(|b, [array]| {
        b.write(array);
        ret(&[array])
    })
}

#[test]
fn writes_reach_parameters_through_every_kind_of_alias() {
    let entry = function(|b, [reshaped, initial, swapped, boxed, copied]| {
        let view = b.value(Primitive::Reshape { inner: 0 }, &[reshaped, int(1)]);
        b.call::<1>(1, &[view]);
        b.repeat(int(2), initial, |b, trip| {
            b.write(trip.carried);
            swapped
        });
        let cell = b.cell(Operand::Undefined);
        b.call::<0>(2, &[cell, cell, boxed]);
        let copy = b.value(Primitive::Copy, &[copied]);
        b.call::<1>(1, &[copy]);
        ret(&[])
    });
    let through_cell = function(|b, [written, read, array]| {
        b.store(written, array);
        let loaded = b.load(read);
        b.write(loaded);
        ret(&[])
    });
    let roles = accepted(program(&[VECTOR; 5], vec![entry, fill(), through_cell])).0;
    assert_eq!(roles, [Mutated, Mutated, Mutated, Mutated, Plain]);
}

#[test]
fn recursion_that_rotates_its_arguments_writes_to_them_all() {
    let entry = function(|b, [n, x, y, z, untouched]| {
        b.when(n, |_, _| ret(&[]));
        b.write(x);
        ret(&b.call::<0>(0, &[n, y, z, x, untouched]))
    });
    let roles = accepted(program(&[INT, VECTOR, VECTOR, VECTOR, VECTOR], vec![entry])).0;
    assert_eq!(roles, [Static, Mutated, Mutated, Mutated, Plain]);
}

#[test]
fn a_write_to_a_global_outside_its_initialiser_needs_state() {
    let entry = function(|b, []| {
        let [cell] = b.at(1).push(Action::Global(0));
        let array = b.load(cell);
        b.at(2).call::<1>(1, &[array]);
        b.at(3).store(cell, array);
        let state = b.value(Primitive::RandomState, &[]);
        b.at(4).store(state, int(1));
        ret(&[])
    });
    let initialiser = function(|b, []| {
        let array = b.zeros(int(1));
        b.at(5).call::<1>(1, &[array]);
        ret(&[b.cell(array)])
    });
    let mut program = program(&[], vec![entry, fill(), initialiser]);
    program.globals.push(FunctionId(2));
    assert_eq!(refused(program), [2, 3].map(|line| (KeepsState, vec![line])));
}

#[test]
fn an_element_may_not_be_written_to() {
    let entry = function(|b, [arrays]| {
        let [element] = b.at(1).call(2, &[arrays]);
        b.at(2).call::<1>(1, &[element]);
        ret(&[])
    });
    let get = function(|b, [it]| ret(&[b.value(Primitive::Read { inner: 1 }, &[it, int(1)])]));
    let expected = [(MutatesElement, vec![2])];
    assert_eq!(refused(program(&[VECTOR], vec![entry, fill(), get])), expected);
}

/// `trip` gets an array of arrays and a buffer that the loop carries, and gives the next buffer.
fn in_loop(trip: impl FnOnce(&mut Body, Operand, Operand) -> Operand) -> Program {
    let entry = function(|b, [arrays]| {
        let buffer = b.zeros(int(1));
        b.repeat(int(3), buffer, |b, it| trip(b, arrays, it.carried));
        ret(&[])
    });
    let set = function(|b, [arrays, element]| {
        b.set_element(arrays, element);
        ret(&[])
    });
    program(&[VECTOR], vec![entry, fill(), set])
}

#[test]
fn a_buffer_stored_in_one_trip_may_not_be_filled_in_the_next() {
    let program = in_loop(|b, arrays, buffer| {
        let [filled] = b.at(1).call(1, &[buffer]);
        b.at(2).call::<0>(2, &[arrays, filled]);
        filled
    });
    assert_eq!(refused(program), [(MutatesStoredArray, vec![1])]);
}

#[test]
fn new_arrays_and_copies_may_be_stored_in_every_trip() {
    let copied = in_loop(|b, arrays, buffer| {
        b.write(buffer);
        let copy = b.value(Primitive::Copy, &[buffer]);
        b.set_element(arrays, copy);
        buffer
    });
    let replaced = in_loop(|b, arrays, buffer| {
        let [filled] = b.call(1, &[buffer]);
        b.call::<0>(2, &[arrays, filled]);
        b.zeros(int(1))
    });
    let stepped = in_loop(|b, arrays, old| {
        let new = b.value(Primitive::Copy, &[old]);
        b.call::<0>(2, &[arrays, old]);
        b.call::<1>(1, &[new])[0]
    });
    let boxed = in_loop(|b, arrays, buffer| {
        let new = b.zeros(int(1));
        let cell = b.cell(new);
        let loaded = b.load(cell);
        b.write(loaded);
        b.set_element(arrays, loaded);
        buffer
    });
    for program in [copied, replaced, stepped, boxed] {
        assert_eq!(accepted(program).0, [Mutated]);
    }
}

#[test]
fn a_store_is_remembered_after_its_map_or_its_call() {
    let entry = function(|b, [v]| {
        b.at(1).map(int(2), VECTOR, |_, _| v);
        b.at(2).write(v);
        let [_, row] = b.at(3).call(1, &[]);
        b.at(4).write(row);
        ret(&[])
    });
    let rows = function(|b, []| {
        let row = b.zeros(int(1));
        ret(&[b.value(Primitive::Pack, &[row]), row])
    });
    let expected = [(MutatesStoredArray, vec![2]), (MutatesStoredArray, vec![4])];
    assert_eq!(refused(program(&[VECTOR], vec![entry, rows])), expected);
}

#[test]
fn one_array_stored_and_written_under_two_names_is_refused() {
    let entry = function(|b, [v]| ret(&b.at(1).call::<0>(1, &[v, v])));
    let user = function(|b, [stored, written]| {
        b.at(2).value(Primitive::Pack, &[stored]);
        b.at(3).write(written);
        ret(&[])
    });
    let expected = [(MutatesStoredArray, vec![1, 3])];
    assert_eq!(refused(program(&[VECTOR], vec![entry, user])), expected);
}
