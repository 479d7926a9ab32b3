//! Builds calls of the host.
//!
//! Each takes the value that the one before it gave, and so is neither merged, moved nor dropped.
//! It is total like any other node, since it does nothing unless it is enabled.

use super::{Graph, Node, Op};
use crate::{ElementType, TensorType};

/// The operands that every call starts with. See [`crate::interface::host`].
pub struct HostHeader {
    pub run: Node,
    pub site: Node,
    pub order: Node,
    pub enabled: Node,
}

impl Graph {
    /// The next value of `order`. Tensors that only this call needs are computed only for it.
    pub fn send(&mut self, header: &HostHeader, tensors: &[Node]) -> Node {
        let call = self.host_call(header, tensors, Vec::new());
        self.conditional(header.enabled, &[[call, header.order]])[0]
    }

    /// The next value of `order`, and a tensor of each type.
    pub fn receive(&mut self, header: &HostHeader, types: &[TensorType]) -> (Node, Vec<Node>) {
        let passed = types.iter().filter(|ty| !ty.dims.contains(&0)).cloned().collect();
        let call = self.host_call(header, &[], passed);
        let mut position = 0;
        let received = |ty: &TensorType| {
            position += usize::from(!ty.dims.contains(&0));
            self.push(Op::Received(position), vec![call], ty.element, &ty.dims)
        };
        (call, types.iter().map(received).collect())
    }

    fn host_call(&mut self, header: &HostHeader, sent: &[Node], received: Vec<TensorType>) -> Node {
        let mut operands = vec![header.run, header.site, header.order, header.enabled];
        operands.extend(sent.iter().filter(|&&tensor| self.count(tensor) > 0));
        self.push(Op::Host(received), operands, ElementType::I64, &[])
    }
}
