use super::builder::*;
use crate::analysis::remove_dead_code;

#[test]
fn dead_code_goes_and_effects_stay() {
    let entry = function(|b, [v]| {
        let x = b.first(v);
        let [size] = b.call(1, &[x]);
        b.map(size, INT, |_, index| index);
        b.choose(x, int(1), int(2));
        b.branch::<1>(
            x,
            |b, to| {
                b.call::<0>(2, &[]);
                jump(to, &[b.zeros(x)])
            },
            |_, to| jump(to, &[v]),
        );
        b.when(x, |_, _| ret(&[]));
        b.repeat(x, int(0), |_, trip| trip.carried);
        b.write(v);
        ret(&[])
    });
    let double = function(|b, [x]| ret(&[b.add(x, x)]));
    let fails = function(|_, []| throw());
    let constant = function(|_, []| ret(&[int(1)]));
    let mut program = program(&[VECTOR], vec![entry, double, fails.clone(), constant.clone()]);
    program.globals.push(FunctionId(3));
    remove_dead_code(&mut program);

    assert_eq!(verify(&program), Ok(()));
    assert_eq!(program.functions[1..], [fails, constant]);
    assert_eq!(program.globals, [FunctionId(2)]);
    let mut kept = Vec::new();
    program.functions[0].body.walk(&mut |statement| {
        kept.push(match statement.action {
            Action::Primitive(Primitive::Read { .. }, _) => "read",
            Action::Primitive(Primitive::Write { .. }, _) => "write",
            Action::Primitive(Primitive::Elementwise(_), _) => "scalar",
            Action::Call(FunctionId(1), _) => "fails",
            Action::If { .. } => "if",
            Action::Loop(_) => "loop",
            _ => "dead",
        });
    });
    assert_eq!(kept, ["read", "if", "fails", "if", "loop", "scalar", "scalar", "write"]);
}

#[test]
fn a_recursive_call_stays_since_it_may_not_end() {
    let mut program = program(&[], vec![function(|b, []| ret(&b.call::<0>(0, &[])))]);
    let before = program.clone();
    remove_dead_code(&mut program);
    assert_eq!(program, before);
}

#[track_caller]
fn assert_malformed(expected: &str, build: impl FnOnce(&mut Body, Operand) -> End) {
    let program = program(&[INT], vec![function(|b, [x]| build(b, x))]);
    let error = verify(&program).unwrap_err();
    assert!(error.contains(expected), "{error}");
}

#[test]
fn malformed_programs_are_reported() {
    assert_malformed("used before it is defined", |b, x| {
        b.add(x, Operand::Slot(Slot(1)));
        ret(&[])
    });
    assert_malformed("Slot(1) is out of scope", |b, x| {
        b.when(x, |b, to| {
            b.add(x, x);
            jump(to, &[])
        });
        b.zeros(Operand::Slot(Slot(1)));
        ret(&[])
    });
    assert_malformed("Label(0) is out of scope", |b, x| {
        b.map(x, INT, |b, index| {
            b.when(x, |_, _| ret(&[]));
            index
        });
        ret(&[])
    });
    assert_malformed("wrong number of values", |b, x| {
        b.when(x, |_, to| jump(to, &[x]));
        ret(&[])
    });
    assert_malformed("Load cannot take 0 operands", |b, _| {
        b.value(Primitive::Load, &[]);
        ret(&[])
    });
    assert_malformed("wrong number of arguments", |b, _| ret(&b.call::<0>(0, &[])));
    assert_malformed("wrong number of results", |_, x| ret(&[x]));
    assert_malformed("FunctionId(7) does not exist", |b, _| ret(&b.call::<0>(7, &[])));
}

#[test]
fn a_slot_is_defined_once() {
    let mut entry = function(|b, [x]| {
        b.zeros(x);
        ret(&[])
    });
    entry.body.statements[0].results = vec![Slot(0)];
    let error = "function 0: Slot(0) is defined twice";
    assert_eq!(verify(&program(&[INT], vec![entry])), Err(error.into()));
}
