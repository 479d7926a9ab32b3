//! What the first release's checkpoints hold under other names, or with other meanings.

use julia_program::{ElementType, Scalar};

use super::{Numbers, Source, Weights};
use crate::Element;
use crate::call::{Content, Value};

impl Weights {
    /// The tensor that holds a handle's array or number.
    pub(super) fn saved_as(&self, name: &str) -> Source {
        let has = |name: &str| self.shape(name).is_some();
        if has(name) {
            return Source::new(name);
        }
        // The state of a transposed matrix was not that of its parent.
        let of_transpose = ["state", "rule"].iter().find_map(|field| {
            let (before, after) = name.rsplit_once(&format!(".parent.{field}"))?;
            Some(format!("{before}.{field}{after}"))
        });
        let plain = of_transpose.as_deref().unwrap_or(name);
        match [Some(plain.to_owned()), in_former_adamw(plain)]
            .into_iter()
            .flatten()
            .find(|it| has(it))
        {
            Some(former) if of_transpose.is_some() => Source::transposed(former),
            former => Source::new(former.as_deref().unwrap_or(name)),
        }
    }

    /// `values` are the numbers that were read, each with the index of its leaf.
    pub(super) fn update_meanings(
        &self,
        values: &mut [(usize, Scalar)],
        (names, sources): (&[&str], &[Source]),
        leaves: &[Value],
        numbers: &Numbers,
    ) {
        let read = values.to_vec();
        let number = |name: String| {
            let index = names.iter().position(|it| *it == name)?;
            let own = match leaves[index].0 {
                Content::Scalar(element, bits) => Some(Scalar { element, bits: bits as u64 }),
                _ => None,
            };
            read.iter().find(|it| it.0 == index).map(|it| it.1).or(own).map(Scalar::to_f64)
        };
        for (index, value) in values {
            let name = names[*index];
            if self.is_from_first_release() && numbers.layer_norm_epsilons.contains(&name) {
                *value = squared(*value);
            } else if let Some(rule) =
                name.strip_suffix("lambda").filter(|_| sources[*index].name.ends_with("decay"))
                && number(format!("{rule}couple")) != Some(0.)
                && let Some(rate) = number(format!("{rule}eta")).filter(|&it| it != 0.)
            {
                *value = Scalar::from_f64(value.element, value.to_f64() / rate);
            }
        }
    }
}

/// `AdamW` held an `Adam`, and a `decay` that included the rate where the two are coupled.
fn in_former_adamw(name: &str) -> Option<String> {
    if let Some(rule) = name.strip_suffix("lambda") {
        return Some(format!("{rule}decay"));
    }
    ["eta", "beta.1", "beta.2", "epsilon"].iter().find_map(|field| {
        Some(format!("{}.adam.{field}", name.strip_suffix(field)?.strip_suffix('.')?))
    })
}

/// The first release's `LayerNorm` added the square of its `ϵ` to the variance.
fn squared(number: Scalar) -> Scalar {
    fn square<T: Element + std::ops::Mul<Output = T>>(bits: u64) -> u64 {
        let value = T::from_bit_pattern(bits.into());
        (value * value).to_bit_pattern() as u64
    }
    let Scalar { element, bits } = number;
    let bits = match element {
        ElementType::F16 => square::<half::f16>(bits),
        ElementType::BF16 => square::<half::bf16>(bits),
        ElementType::F32 => square::<f32>(bits),
        ElementType::F64 => square::<f64>(bits),
        _ => bits.wrapping_mul(bits) & (u64::MAX >> (64 - 8 * element.bytes())),
    };
    Scalar { element, bits }
}
