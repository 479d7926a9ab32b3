//! The texts of a module. Printing follows the plan that the passes have made.

pub mod hlo_text;
pub mod stablehlo;
