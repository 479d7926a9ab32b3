//! The passes over a staged graph. The pipeline decides which of them run, and in what order.

pub mod accelerator;
pub mod common;
pub mod cpu;
pub mod plan;

use crate::graph::{Graph, Node};

/// A new graph with its outputs, or `None` if the pass has nothing to change.
pub type Rewritten = Option<(Graph, Vec<Node>)>;
