//! Runs programs with no generated code around them.

use julia_program::ElementType::{C128, I32};
use julia_program::{
    Block, End, Function, FunctionId, Label, Operand, Parameter, Program, Role, Slot, ValueType,
};

use super::{Entry, Value};
use crate::ErrorKind::{DimensionMismatch, MethodError, XlaError};
use crate::testing::assert_fails;

/// `(A::Matrix{Int32}, z::ComplexF64) -> (z, A)`
fn swap() -> Program {
    let matrix = ValueType { element: I32, rank: Some(2) };
    let complex = ValueType { element: C128, rank: None };
    let returned = [1, 2, 0].map(|slot| Operand::Slot(Slot(slot))).into();
    let body = Block { statements: Vec::new(), end: End::Jump(Label::RETURN, returned) };
    Program {
        name: "swap".into(),
        functions: vec![Function { parameter_count: 3, slot_count: 3, body }],
        entry: FunctionId(0),
        parameters: [matrix, complex]
            .map(|value_type| Parameter { value_type, role: Role::Plain })
            .into(),
        results: vec![complex, matrix],
        sizes: Vec::new(),
        handles: Vec::new(),
        globals: Vec::new(),
        sites: Vec::new(),
        state: Default::default(),
        host_needs: Vec::new(),
        nestings: Default::default(),
    }
}

#[test]
fn a_program_runs_on_dynamic_values() {
    let (entry, z) = (Entry::from_program(swap()), u128::from(2f64.to_bits()) << 64);
    let matrix = Value::array(I32, &[2, 3], &[1, 2, 3, 4, 5, 6]).unwrap();
    let results = entry.call_dynamic(&mut [matrix, Value::scalar(C128, z)]).unwrap();
    assert_eq!((results[0].element(), results[0].to_bits().unwrap()), (Some(C128), vec![z]));
    assert_eq!(results[1].size().unwrap(), [2, 3]);
    assert_eq!(results[1].to_bits().unwrap(), [1, 2, 3, 4, 5, 6]);
}

#[test]
fn values_that_do_not_fit_are_errors() {
    let entry = Entry::from_program(swap());
    assert_fails(entry.call_dynamic(&mut []), MethodError, "`swap` takes");
    let mut scalars = [Value::scalar(I32, 0), Value::scalar(C128, 0)];
    assert_fails(entry.call_dynamic(&mut scalars), MethodError, "`swap` takes");
    assert_fails(Value::array(I32, &[2], &[1]), DimensionMismatch, "do not fill");
}

#[test]
fn a_damaged_program_is_an_error() {
    assert_fails(Entry::new(b"\xff", "").call_dynamic(&mut []), XlaError, "cannot decode");
    let entry = Entry::from_program(Program { entry: FunctionId(9), ..swap() });
    assert!(entry.call_dynamic(&mut [Value::UNDEFINED, Value::UNDEFINED]).is_err());
    assert_eq!(entry.compilations(), 0);
}
