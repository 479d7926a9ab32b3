//! Moves the work on a kernel alone into a module of its own, whose result outlives the call.

use rustc_hash::FxHashMap;

use super::FEWEST_ELEMENTS;
use crate::graph::{Graph, Mark, Node, Op};
use crate::program::{Program, Role};
use crate::{Elementwise, Input, Module, Options, Pass, Preparation, TensorType};

/// Whether each parameter is likely to be the same array at the next call. One that is
/// differentiated is about to be updated.
pub fn steady_parameters(
    graph: &Graph,
    outputs: &[Node],
    module: &Module,
    program: &Program,
) -> Vec<bool> {
    let mut steady: Vec<_> = program.parameters.iter().map(|it| it.role == Role::Plain).collect();
    for node in graph.ancestors(outputs) {
        if let Op::Marked(Mark::Watched(_)) = graph.op(node)
            && let Op::Input(index) = *graph.op(graph.operands(node)[0])
            && let Input::Parameter(parameter) = module.inputs[index].0
        {
            steady[parameter] = false;
        }
    }
    steady
}

/// Work on one parameter alone, as a graph with one input.
pub struct Hoisted {
    pub parameter: usize,
    pub argument: TensorType,
    pub graph: Graph,
    pub output: Node,
    pub is_optional: bool,
}

pub struct Hoister<'a> {
    /// What each [`Input::Prepared`] stands for.
    pub work: Vec<Hoisted>,
    inputs: &'a mut Vec<(Input, TensorType)>,
    steady: &'a [bool],
    is_on: bool,
    hoisted: FxHashMap<Node, Node>,
    /// By their parameters.
    offered: FxHashMap<usize, [Node; 2]>,
    optional_bytes: usize,
}

impl<'a> Hoister<'a> {
    pub fn new(
        inputs: &'a mut Vec<(Input, TensorType)>,
        steady: &'a [bool],
        options: &Options,
    ) -> Self {
        let is_on = options.runs(Pass::Hoisting);
        let (hoisted, offered) = Default::default();
        Self { work: Vec::new(), inputs, steady, is_on, hoisted, offered, optional_bytes: 0 }
    }

    /// The steady parameter that the node is a rearrangement or a fixed transform of, and its node.
    pub(super) fn source(&self, graph: &Graph, mut node: Node) -> Option<(usize, Node)> {
        let is_literal = |&matrix: &Node| {
            *graph.op(matrix) == Op::Reshape
                && matches!(graph.op(graph.operands(matrix)[0]), Op::Literal(_))
        };
        while graph.count(node) >= FEWEST_ELEMENTS {
            let operands = graph.operands(node);
            node = match *graph.op(node) {
                Op::Input(index) => {
                    let Input::Parameter(parameter) = self.inputs[index].0 else { break };
                    return (self.is_on && self.steady[parameter]).then_some((parameter, node));
                }
                Op::View(_) | Op::Reshape | Op::Reverse(_) | Op::Marked(Mark::Detached) => {
                    operands[0]
                }
                Op::Elementwise(Elementwise::Convert(_)) => operands[0],
                Op::Dot(_) if is_literal(&operands[0]) => operands[1],
                _ => return None,
            };
        }
        None
    }

    /// A new input that stands for the node, or else the node itself.
    pub(super) fn hoist(&mut self, graph: &mut Graph, node: Node) -> Node {
        self.hoist_from(graph, node, node)
    }

    /// The same for a node that is made from `kernel` alone, by any work.
    pub(super) fn hoist_from(&mut self, graph: &mut Graph, kernel: Node, node: Node) -> Node {
        let is_work = !matches!(graph.op(node), Op::Input(_));
        let Some((parameter, source)) = self.source(graph, kernel).filter(|_| is_work) else {
            return node;
        };
        if let Some(&input) = self.hoisted.get(&node) {
            return input;
        }
        let input = self.add(graph, alone(graph, parameter, source, node));
        self.hoisted.insert(node, input);
        input
    }

    /// For a steady parameter, inputs for an [optional](crate::Preparation::is_optional) copy in
    /// another order, and for whether there is one. Each parameter must always get the same `arrange`.
    pub(super) fn offer(
        &mut self,
        graph: &mut Graph,
        array: Node,
        arrange: impl FnOnce(&mut Graph) -> Node,
    ) -> Option<[Node; 2]> {
        let (parameter, _) = self.source(graph, array).filter(|it| it.1 == array)?;
        let bytes = self.optional_bytes + graph.count(array) * graph.element(array).bytes();
        if !self.offered.contains_key(&parameter) && bytes <= Preparation::MOST_OPTIONAL_BYTES {
            let arranged = arrange(graph);
            let arranged = graph.reshape(arranged, &graph.definition(array).ty.dims);
            let is_prepared =
                self.input(graph, Input::IsPrepared(self.work.len()), TensorType::WORD);
            let work = Hoisted { is_optional: true, ..alone(graph, parameter, array, arranged) };
            let copy = self.add(graph, work);
            self.offered.insert(parameter, [copy, is_prepared]);
            self.optional_bytes = bytes;
        }
        self.offered.get(&parameter).copied()
    }

    fn add(&mut self, graph: &mut Graph, work: Hoisted) -> Node {
        let result = work.graph.ty(work.output).clone();
        self.work.push(work);
        self.input(graph, Input::Prepared(self.work.len() - 1), result)
    }

    fn input(&mut self, graph: &mut Graph, input: Input, ty: TensorType) -> Node {
        let node = graph.input(self.inputs.len(), &ty);
        self.inputs.push((input, ty));
        node
    }
}

fn alone(graph: &Graph, parameter: usize, source: Node, node: Node) -> Hoisted {
    let argument = graph.ty(source).clone();
    // Without Julia's lines, equal layers have equal text and share one executable.
    let (graph, outputs) = graph.rebuilt(&[node], |alone, node, _| {
        alone.location = None;
        (node == source).then(|| alone.input(0, &argument))
    });
    Hoisted { parameter, argument, graph, output: outputs[0], is_optional: false }
}
