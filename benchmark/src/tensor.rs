//! The files in which the sides get their inputs and leave their outputs.
//!
//! A folder has an `index`, with a line such as `1.weight Float32 3 3 64` for each scalar or array.
//! The elements of line `n` are in the file `n`, little-endian and in column-major order.

use std::fs;
use std::path::Path;

use julia_program::ElementType;
use julia_xla::__private::{Arguments, Handle, Value};
use julia_xla::DeviceArray;
use julia_xla::ndarray::{ArrayD, IxDyn, ShapeBuilder};

use crate::Outcome;

pub struct Tensor {
    pub name: String,
    element: ElementType,
    /// Empty for a scalar.
    size: Vec<usize>,
    bytes: Vec<u8>,
}

/// Reads one tensor at a time.
pub fn read(folder: &Path) -> Outcome<impl Iterator<Item = Outcome<Tensor>>> {
    let index = fs::read_to_string(folder.join("index"))?;
    let lines: Vec<_> = index.lines().map(str::to_owned).collect();
    Ok(lines.into_iter().zip(1..).map(|(line, number)| {
        let mut words = line.split_whitespace();
        let (name, type_name) = (words.next().unwrap_or_default().to_owned(), words.next());
        let element = ElementType::ALL.into_iter().find(|it| Some(it.julia_name()) == type_name);
        Ok(Tensor {
            name,
            element: element.ok_or_else(|| format!("no element type in `{line}`"))?,
            size: words.map(str::parse).collect::<Result<_, _>>()?,
            bytes: fs::read(folder.join(format!("{number}")))?,
        })
    }))
}

pub fn write(folder: &Path, names: &[&str], results: &Handle) -> Outcome<()> {
    let mut index = String::new();
    for ((name, value), number) in names.iter().zip(results.leaves()).zip(1..) {
        let element = value.element().ok_or_else(|| format!("`{name}` is undefined"))?;
        let size: String = value.size().iter().flatten().map(|n| format!(" {n}")).collect();
        index += &format!("{name} {}{size}\n", element.julia_name());
        let path = folder.join(format!("{number}"));
        if let Ok(floats) = results.array::<f32, IxDyn>(name) {
            let (floats, _) = floats.to_ndarray()?.into_raw_vec_and_offset();
            fs::write(path, bytemuck::cast_slice(&floats))?;
        } else {
            let bytes = |bits: u128| bits.to_le_bytes().into_iter().take(element.bytes());
            fs::write(path, value.to_bits()?.into_iter().flat_map(bytes).collect::<Vec<_>>())?;
        }
    }
    Ok(fs::write(folder.join("index"), index)?)
}

/// The largest difference between two outputs, each as a share of its norm in `theirs`.
/// Integers and booleans must be equal.
pub fn largest_difference(ours: &Path, theirs: &Path) -> Outcome<f64> {
    let (mut ours, mut largest) = (read(ours)?, 0.0);
    for expected in read(theirs)? {
        let found = ours.next().ok_or("the peer has more outputs")??;
        largest = f64::max(largest, found.difference(&expected?)?);
    }
    if ours.next().is_some() { Err("the peer has fewer outputs".into()) } else { Ok(largest) }
}

fn bit_patterns(bytes: &[u8], element: ElementType) -> impl Iterator<Item = u128> {
    let pattern = |bytes: &[u8]| bytes.iter().rfold(0, |bits, &byte| bits << 8 | u128::from(byte));
    bytes.chunks(element.bytes()).map(pattern)
}

/// A tensor on the device.
pub enum Input {
    /// Models are too large to go by way of bit patterns.
    Floats(DeviceArray<f32, IxDyn>),
    Other([Value; 1]),
}

impl Input {
    pub fn lend<'a>(&'a mut self, is_mutated: bool, arguments: &mut Arguments<'a>) {
        match (self, is_mutated) {
            (Self::Floats(array), false) => arguments.array(&*array),
            (Self::Floats(array), true) => arguments.array_mut(array),
            (Self::Other(value), false) => arguments.values(value),
            (Self::Other(value), true) => arguments.values_mut(value),
        }
    }
}

impl Tensor {
    pub fn upload(&self) -> Outcome<Input> {
        let Self { element, ref size, ref bytes, .. } = *self;
        if element == ElementType::F32 && !size.is_empty() {
            let array = ArrayD::from_shape_vec(size[..].f(), bytemuck::pod_collect_to_vec(bytes))?;
            return Ok(Input::Floats(DeviceArray::from_ndarray(&array)?));
        }
        let bits: Vec<_> = bit_patterns(bytes, element).collect();
        Ok(Input::Other([match bits[..] {
            [bits] if size.is_empty() => Value::scalar(element, bits),
            _ => Value::array(element, size, &bits)?,
        }]))
    }

    fn difference(&self, expected: &Self) -> Outcome<f64> {
        let [found_type, expected_type] =
            [self, expected].map(|it| (it.element.julia_name(), &it.size, it.bytes.len()));
        if found_type != expected_type {
            let name = &self.name;
            return Err(format!("output {name} is {found_type:?}, not {expected_type:?}").into());
        }
        if self.bytes == expected.bytes {
            return Ok(0.0);
        }
        Ok(match self.element.real() {
            ElementType::F32 => distance::<f32>(&self.bytes, &expected.bytes),
            ElementType::F64 => distance::<f64>(&self.bytes, &expected.bytes),
            _ => f64::INFINITY,
        })
    }
}

/// As a share of the norm of `expected`.
fn distance<T: bytemuck::Pod + Into<f64>>(found: &[u8], expected: &[u8]) -> f64 {
    let [found, expected] = [found, expected].map(bytemuck::pod_collect_to_vec::<u8, T>);
    let (mut error, mut norm) = (0.0, 0.0);
    for (x, y) in found.into_iter().zip(expected) {
        let (x, y): (f64, f64) = (x.into(), y.into());
        (error, norm) = (error + (x - y) * (x - y), norm + y * y);
    }
    let share = (error / norm).sqrt();
    if error == 0.0 {
        0.0
    } else if share.is_nan() {
        f64::INFINITY
    } else {
        share
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn vector(element: ElementType, numbers: &[f32]) -> Tensor {
        let bytes = numbers.iter().flat_map(|number| number.to_le_bytes()).collect();
        Tensor { name: "1".into(), element, size: vec![numbers.len()], bytes }
    }

    #[test]
    fn no_disagreement_passes_for_agreement() {
        let difference = |element, found: &[f32]| {
            vector(element, found).difference(&vector(element, &[3.0, 4.0])).ok()
        };
        assert_eq!(difference(ElementType::F32, &[3.0, 4.0]), Some(0.0));
        assert_eq!(difference(ElementType::F32, &[3.0, 6.5]), Some(0.5));
        assert_eq!(difference(ElementType::F32, &[3.0, f32::NAN]), Some(f64::INFINITY));
        assert_eq!(difference(ElementType::I32, &[3.0, 4.000001]), Some(f64::INFINITY));
        assert_eq!(difference(ElementType::F32, &[3.0]), None);
    }
}
