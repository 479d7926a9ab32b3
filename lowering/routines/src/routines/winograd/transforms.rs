//! The matrices of the method, applied along one axis. Opposite points share their terms.

use julia_lowering::WINOGRAD_POINTS;

use crate::routines::vector::Vector;

const P: f64 = WINOGRAD_POINTS[0];
const Q: f64 = WINOGRAD_POINTS[1];

/// For zero, `±P` and `±Q`: one over the product of its distances from the other points.
const AT_ZERO: f64 = 1.0 / (P * P * Q * Q);
const AT_P: f64 = 1.0 / (2.0 * P * P * (P * P - Q * Q));
const AT_Q: f64 = 1.0 / (2.0 * Q * Q * (Q * Q - P * P));

pub(super) trait Transform<const FROM: usize, const TO: usize> {
    fn of_line<V: Vector>(x: [V; FROM]) -> [V; TO];

    /// Along both axes.
    #[inline(always)]
    fn of_square<V: Vector>(square: &[[V; FROM]; FROM]) -> [[V; TO]; TO] {
        let mut columns = [[V::zero(); FROM]; TO];
        for (row, &line) in square.iter().enumerate() {
            for (column, value) in columns.iter_mut().zip(Self::of_line(line)) {
                column[row] = value;
            }
        }
        let mut rows = [[V::zero(); TO]; TO];
        for (column, &line) in columns.iter().enumerate() {
            for (row, value) in rows.iter_mut().zip(Self::of_line(line)) {
                row[column] = value;
            }
        }
        rows
    }
}

/// `Bᵀ`.
pub(super) struct FromPatch;

impl Transform<6, 6> for FromPatch {
    #[inline(always)]
    fn of_line<V: Vector>(x: [V; 6]) -> [V; 6] {
        let (sum, product) = (P * P + Q * Q, P * P * Q * Q);
        let [p, minus_p] =
            opposite(x[2].scaled_onto(-Q * Q, x[4]), x[1].scaled_onto(-Q * Q, x[3]), P);
        let [q, minus_q] =
            opposite(x[2].scaled_onto(-P * P, x[4]), x[1].scaled_onto(-P * P, x[3]), Q);
        let zero = x[0].scaled_onto(product, x[2].scaled_onto(-sum, x[4]));
        let infinity = x[1].scaled_onto(product, x[3].scaled_onto(-sum, x[5]));
        [zero, p, minus_p, q, minus_q, infinity]
    }
}

/// `G` without the points' weights, which cost less in [`ToTile`].
pub(super) struct FromKernel;

impl Transform<3, 6> for FromKernel {
    #[inline(always)]
    fn of_line<V: Vector>(x: [V; 3]) -> [V; 6] {
        let [p, minus_p] = opposite(x[2].scaled_onto(P * P, x[0]), x[1], P);
        let [q, minus_q] = opposite(x[2].scaled_onto(Q * Q, x[0]), x[1], Q);
        [x[0], p, minus_p, q, minus_q, x[2]]
    }
}

/// `A`.
pub(super) struct FromTile;

impl Transform<4, 6> for FromTile {
    #[inline(always)]
    fn of_line<V: Vector>(x: [V; 4]) -> [V; 6] {
        let [p, minus_p] =
            opposite(x[2].scaled_onto(P * P, x[0]), x[3].scaled_onto(P * P, x[1]), P);
        let [q, minus_q] =
            opposite(x[2].scaled_onto(Q * Q, x[0]), x[3].scaled_onto(Q * Q, x[1]), Q);
        [x[0], p, minus_p, q, minus_q, x[3]]
    }
}

/// `Aᵀ`, with the points' weights.
pub(super) struct ToTile;

impl Transform<6, 4> for ToTile {
    #[inline(always)]
    fn of_line<V: Vector>(x: [V; 6]) -> [V; 4] {
        let (even_p, odd_p) = (x[1].add(x[2]), x[1].sub(x[2]));
        let (even_q, odd_q) = (x[3].add(x[4]), x[3].sub(x[4]));
        [
            even_p.scaled_onto(AT_P, even_q.scaled_onto(AT_Q, x[0].scaled(AT_ZERO))),
            odd_p.scaled_onto(P * AT_P, odd_q.scaled(Q * AT_Q)),
            even_p.scaled_onto(P * P * AT_P, even_q.scaled(Q * Q * AT_Q)),
            odd_p.scaled_onto(P * P * P * AT_P, odd_q.scaled_onto(Q * Q * Q * AT_Q, x[5])),
        ]
    }
}

/// `Gᵀ`.
pub(super) struct ToKernel;

impl Transform<6, 3> for ToKernel {
    #[inline(always)]
    fn of_line<V: Vector>(x: [V; 6]) -> [V; 3] {
        let (even_p, odd_p) = (x[1].add(x[2]), x[1].sub(x[2]));
        let (even_q, odd_q) = (x[3].add(x[4]), x[3].sub(x[4]));
        [
            even_p.scaled_onto(AT_P, even_q.scaled_onto(AT_Q, x[0].scaled(AT_ZERO))),
            odd_p.scaled_onto(P * AT_P, odd_q.scaled(Q * AT_Q)),
            even_p.scaled_onto(P * P * AT_P, even_q.scaled_onto(Q * Q * AT_Q, x[5])),
        ]
    }
}

/// `even ± factor * odd`.
#[inline(always)]
fn opposite<V: Vector>(even: V, odd: V, factor: f64) -> [V; 2] {
    [odd.scaled_onto(factor, even), odd.scaled_onto(-factor, even)]
}
