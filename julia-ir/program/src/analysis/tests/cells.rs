use super::builder::{Role::*, *};
use crate::Reason::*;

fn size_from(b: &mut Body, cell: Operand) -> End {
    let size = b.load(cell);
    b.at(9).zeros(size);
    ret(&[])
}

fn setter() -> Function {
    function(|b, [cell, value]| {
        b.store(cell, value);
        ret(&[])
    })
}

#[test]
fn a_load_depends_on_the_stores_that_reach_it_and_their_control() {
    let entry = function(|b, [overwritten, first, condition, second, later]| {
        let [cell] = b.call(2, &[overwritten]);
        b.call::<0>(1, &[cell, first]);
        b.when(condition, |b, to| jump(to, &b.call::<0>(1, &[cell, second])));
        b.call::<0>(3, &[cell]);
        b.store(cell, later);
        ret(&[])
    });
    let new = function(|b, [value]| ret(&[b.cell(value)]));
    let functions = vec![entry, setter(), new, function(|b, [cell]| size_from(b, cell))];
    assert_eq!(accepted(program(&[INT; 5], functions)).0, [Plain, Static, Static, Static, Plain]);
}

#[test]
fn a_cell_is_followed_through_the_cell_that_holds_it() {
    let entry = function(|b, [n]| {
        let [outer] = b.call(1, &[n]);
        ret(&b.call::<0>(2, &[outer]))
    });
    let new = function(|b, [n]| {
        let inner = b.cell(n);
        ret(&[b.cell(inner)])
    });
    let user = function(|b, [outer]| {
        let inner = b.load(outer);
        size_from(b, inner)
    });
    assert_eq!(accepted(program(&[INT], vec![entry, new, user])).0, [Static]);
}

#[test]
fn a_counter_in_a_cell_is_refused_but_its_neighbour_is_not() {
    let build = |use_counter| {
        let entry = function(|b, [n]| {
            let (counter, other) = (b.cell(int(0)), b.cell(n));
            b.at(1).repeat(int(3), int(0), |b, trip| {
                let count = b.load(counter);
                let count = b.add(count, int(1));
                b.call::<0>(1, &[counter, count]);
                trip.carried
            });
            size_from(b, if use_counter { counter } else { other })
        });
        program(&[INT], vec![entry, setter()])
    };
    assert_eq!(refused(build(true)), [(SizeFromMutableState, vec![9])]);
    assert_eq!(accepted(build(false)), (vec![Static], vec![false]));
}

#[test]
fn a_cell_made_in_each_trip_is_not_state() {
    let entry = function(|b, [trips, n]| {
        b.repeat(trips, int(0), |b, trip| {
            let cell = b.cell(n);
            size_from(b, cell);
            trip.carried
        });
        ret(&[])
    });
    assert_eq!(accepted(program(&[INT, INT], vec![entry])), (vec![Plain, Static], vec![false]));
}

#[test]
fn one_cell_under_two_names_is_refused() {
    let entry = function(|b, [n]| {
        let cell = b.cell(int(1));
        ret(&b.at(1).call::<0>(1, &[cell, cell, n]))
    });
    let user = function(|b, [written, read, n]| {
        b.store(written, n);
        size_from(b, read)
    });
    let expected = [(SizeFromMutableState, vec![1, 9])];
    assert_eq!(refused(program(&[INT], vec![entry, user])), expected);
}

#[test]
fn the_random_state_is_never_known() {
    let entry = function(|b, []| {
        let state = b.at(1).value(Primitive::RandomState, &[]);
        ret(&b.at(2).call::<0>(1, &[state]))
    });
    let functions = vec![entry, function(|b, [cell]| size_from(b, cell))];
    assert_eq!(refused(program(&[], functions)), [(SizeDependsOnValues, vec![2, 9])]);
}

#[test]
fn a_global_cell_holds_what_its_initialiser_left() {
    let entry = function(|b, []| {
        let [cell] = b.push(Action::Global(0));
        size_from(b, cell)
    });
    let initialiser = function(|b, []| {
        let (cell, array) = (b.cell(int(1)), b.zeros(int(1)));
        let value = b.at(1).first(array);
        b.store(cell, value);
        ret(&[cell])
    });
    let mut program = program(&[], vec![entry, initialiser]);
    program.globals.push(FunctionId(1));
    assert_eq!(refused(program), [(SizeDependsOnValues, vec![9])]);
}
