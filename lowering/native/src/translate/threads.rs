//! Calls a loop whose trips are independent, provided that its arrays turn out to be distinct.

use julia_program::analysis::{Root, Source};
use julia_program::{BinaryOp, Comparison, FunctionId, Scalar};

use super::Translator;
use crate::code::{Class, Input, Op, Service, int};

impl Translator<'_> {
    pub(super) fn call_on_threads(
        &mut self,
        id: FunctionId,
        mut arguments: Vec<Input>,
    ) -> Vec<Input> {
        let (distinct, draws_numbers) =
            (self.threaded[&id].distinct.clone(), self.threaded[&id].draws_numbers);
        let mut holds = Input::Constant(Scalar::bool(true));
        for pair in distinct {
            let [one, other] = pair.map(|root| self.storage_of(root, &arguments));
            let differs = self.builder.compare(Comparison::NotEqual, one, other);
            holds = self.builder.binary(BinaryOp::And, holds, differs);
        }
        let after = self.builder.add(arguments[arguments.len() - 1], int(1));
        arguments.push(holds);
        let service = Service::Threads { function: self.index_of(id), draws_numbers };
        self.builder.step(Op::Service(service), arguments, &[]);
        vec![after]
    }

    fn storage_of(&mut self, Root { source, loads }: Root, arguments: &[Input]) -> Input {
        let mut value = match source {
            Source::Parameter(position) => arguments[position],
            Source::Global(index, position) => {
                let classes = self.signature(self.program.globals[index as usize]).1;
                self.global(index, classes)[position]
            }
        };
        for _ in 0..loads {
            value = self.builder.value(Op::Field(0), vec![value], Class::Reference);
        }
        self.builder.value(Op::Storage, vec![value], Class::WORD)
    }
}
