//! The values in a case's JSON file.

use std::path::Path;

use julia_ir::Form;
use julia_program::{ElementType, Scalar};
use julia_xla::__private::Value;
use serde_json::Value as Json;

/// A scalar or an array.
pub struct Recorded {
    element: ElementType,
    size: Option<Vec<usize>>,
    /// In column-major order. A complex number is two.
    parts: Vec<Scalar>,
}

/// The calls in the JSON file beside a case.
pub fn calls(case: &Path) -> Result<Vec<Json>, String> {
    let text = std::fs::read_to_string(case.with_extension("json")).map_err(|e| e.to_string())?;
    serde_json::from_str(&text).map_err(|error| error.to_string())
}

/// The flattened arguments of a call.
pub fn arguments(call: &Json) -> Vec<Value> {
    let mut leaves = Vec::new();
    for argument in call["args"].as_array().unwrap() {
        flatten(argument, &mut leaves);
    }
    leaves.iter().map(Recorded::to_value).collect()
}

fn scalar(element: ElementType, number: &Json) -> Scalar {
    match number {
        Json::Bool(truth) => Scalar::bool(*truth),
        Json::String(special) => Scalar::from_f64(element, special.parse().unwrap()),
        _ if element.is_float() => Scalar::from_f64(element, number.as_f64().unwrap()),
        _ => Scalar::from_i128(element, number.as_number().unwrap().as_i128().unwrap()),
    }
}

/// The form of a recorded value, with its scalars and arrays added to `leaves`.
pub fn flatten(json: &Json, leaves: &mut Vec<Recorded>) -> Form {
    if let Some(parts) = json["tuple"].as_array() {
        return Form::Tuple(parts.iter().map(|part| flatten(part, leaves)).collect());
    }
    let element = ElementType::ALL.into_iter().find(|e| json["type"] == e.julia_name()).unwrap();
    let size: Option<Vec<usize>> = serde_json::from_value(json["size"].clone()).unwrap();
    let numbers = json["data"].as_array().map_or(std::slice::from_ref(&json["value"]), |data| data);
    let reals = numbers.iter().flat_map(|n| n.as_array().map_or(std::slice::from_ref(n), |z| z));
    let parts = reals.map(|real| scalar(element.real(), real)).collect();
    let form =
        size.as_ref().map_or(Form::Scalar(element), |s| Form::Array { element, rank: s.len() });
    leaves.push(Recorded { element, size, parts });
    form
}

impl Recorded {
    fn to_value(&self) -> Value {
        let shift = self.element.real().bits();
        let pack = |parts: &[Scalar]| {
            parts.iter().rev().fold(0, |bits, p| bits << shift | u128::from(p.bits))
        };
        let bits: Vec<u128> = self.parts.chunks(self.element.part_count()).map(pack).collect();
        match &self.size {
            Some(size) => Value::array(self.element, size, &bits).unwrap(),
            None => Value::scalar(self.element, bits[0]),
        }
    }

    /// Integers must be equal, and floats within 2e-4 (`Float32`) or 1e-8 (`Float64`), relative.
    pub fn compare(&self, found: &Value) -> Result<(), String> {
        if found.size() != self.size {
            return Err(format!("size {:?}, Julia gives {:?}", found.size(), self.size));
        }
        let element = self.element.real();
        let unpack = |bits: u128| {
            let part = move |k: usize| {
                (bits >> (k as u32 * element.bits())) & (u128::MAX >> (128 - element.bits()))
            };
            (0..self.element.part_count()).map(move |k| Scalar { element, bits: part(k) as u64 })
        };
        let (relative, noise) =
            if element == ElementType::F64 { (1e-8, 1e-13) } else { (2e-4, 1e-6) };
        let magnitudes = self.parts.iter().map(|part| part.to_f64().abs());
        let scale = magnitudes.filter(|x| x.is_finite()).fold(0.0, f64::max);
        let is_close = |x: f64, y: f64| {
            let slack =
                f64::max(relative * y.abs().max(scale / 20.0), if y == 0.0 { noise } else { 0.0 });
            x == y || (x.is_nan() && y.is_nan()) || (y.is_finite() && (x - y).abs() <= slack)
        };
        let found = found.to_bits().map_err(|error| error.to_string())?;
        for (index, (x, &y)) in found.into_iter().flat_map(unpack).zip(&self.parts).enumerate() {
            if x != y && !(element.is_float() && is_close(x.to_f64(), y.to_f64())) {
                return Err(format!("element {} is {x}, Julia gives {y}", index + 1));
            }
        }
        Ok(())
    }
}
