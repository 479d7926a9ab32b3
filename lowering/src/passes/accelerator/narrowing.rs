//! Compares in `Float32` where Julia's promotion to `Float64` changes nothing, as in `x > 0.5`.

use crate::graph::{Graph, Node, Op};
use crate::passes::Rewritten;
use crate::{Comparison, ElementType, Elementwise, Scalar};

pub fn with_narrow_comparisons(old: &Graph, outputs: &[Node]) -> Rewritten {
    Some(old.rebuilt(outputs, |graph, node, copies| {
        let Op::Elementwise(Elementwise::Compare(op)) = *old.op(node) else { return None };
        let mut narrow =
            |side: usize| {
                let operand = copies[&old.operands(node)[side]];
                match graph.known(operand) {
                    Some(bound) if bound.element == ElementType::F64 => {
                        let bound = narrow_bound(op, side == 1, bound.to_f64())?;
                        Some(graph.filled(
                            Scalar::from_f64(ElementType::F32, bound.into()),
                            old.dims(node),
                        ))
                    }
                    _ => unwidened(graph, operand),
                }
            };
        let (left, right) = (narrow(0)?, narrow(1)?);
        Some(graph.compare(op, left, right))
    }))
}

/// The `Float32` that `x` was converted from.
fn unwidened(graph: &mut Graph, x: Node) -> Option<Node> {
    let source = graph.definition(x);
    let &operand = source.operands.first()?;
    match &source.op {
        Op::Elementwise(Elementwise::Convert(ElementType::F64)) => {
            (graph.element(operand) == ElementType::F32).then_some(operand)
        }
        Op::View(axes) => unwidened(graph, operand).map(|it| graph.view(it, axes, &source.ty.dims)),
        _ => None,
    }
}

/// What every `Float32` compares with as it does with `bound`.
fn narrow_bound(op: Comparison, is_right: bool, bound: f64) -> Option<f32> {
    let nearest = bound as f32;
    let above = if f64::from(nearest) < bound { nearest.next_up() } else { nearest };
    let below = if f64::from(nearest) > bound { nearest.next_down() } else { nearest };
    let narrow = match op {
        Comparison::Equal | Comparison::NotEqual if above != below => f32::NAN,
        Comparison::Equal | Comparison::NotEqual => nearest,
        Comparison::Less if is_right => above,
        Comparison::LessOrEqual if !is_right => above,
        Comparison::Less | Comparison::LessOrEqual => below,
    };
    // A TPU would flush it to zero.
    (!narrow.is_subnormal()).then_some(narrow)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_narrow_bound_gives_the_same_answers() {
        type Holds = fn(&f64, &f64) -> bool;
        let comparisons: [(_, Holds); 4] = [
            (Comparison::Equal, f64::eq),
            (Comparison::NotEqual, f64::ne),
            (Comparison::Less, f64::lt),
            (Comparison::LessOrEqual, f64::le),
        ];
        for bound in [0.0, 0.1, -0.1, 0.5, 0.7, 1e300, -1e300, f64::INFINITY, f64::NAN] {
            let near = bound as f32;
            for x in [near.next_down(), near, near.next_up(), f32::NAN].map(f64::from) {
                for (op, holds) in comparisons {
                    let narrow = |is_right| narrow_bound(op, is_right, bound).unwrap().into();
                    assert_eq!(holds(&x, &narrow(true)), holds(&x, &bound), "{x} {op:?} {bound}");
                    assert_eq!(holds(&narrow(false), &x), holds(&bound, &x), "{bound} {op:?} {x}");
                }
            }
        }
        assert_eq!(narrow_bound(Comparison::Less, true, 1e-300), None);
    }
}
