//! Translates a typed program into [`Code`]: inlines calls, and turns blocks into jumps.

mod arrays;
mod builder;
mod fourier;
mod inlining;
mod kernels;
mod primitives;
mod records;
mod regions;
mod solves;
mod tape;
mod threads;
mod unused;
mod walks;
mod windows;

use julia_program::analysis::{Independence, Occasion, Plan, SlotType, Touches, TypeId, Types};
use julia_program::{
    self as program, Action, Block, End, Format, FunctionId, Operand, Piece, Primitive, Program,
    Role, SiteId, Slot, StateUse, Statement, Style, Throw,
};
use rustc_hash::FxHashMap;

use crate::code::{
    Class, Code, Function, Input, Instruction, Label, Op, RESERVED_GLOBALS, Service, Trace, int,
};
use arrays::Array;
use builder::{Builder, typed};
use inlining::Inlining;

#[derive(Clone, Copy)]
pub struct Options {
    pub is_compiled: bool,
    pub polls: bool,
    /// On an accelerator, between regions.
    pub leaves_arrays: bool,
}

struct Translator<'p> {
    program: &'p Program,
    types: &'p Types,
    plan: Plan,
    /// The loops that may run on several threads.
    threaded: FxHashMap<FunctionId, Independence>,
    options: Options,
    inlining: Inlining,
    rooms: records::Rooms,
    functions: Vec<Function>,
    /// Where each function that is not inlined goes, and those that are yet to be written.
    indices: FxHashMap<FunctionId, usize>,
    pending: Vec<FunctionId>,
    /// Where the results of each of the program's globals start.
    first_globals: Vec<usize>,
    traces: FxHashMap<(SiteId, Trace), usize>,
    regions: Vec<FunctionId>,
    is_complete: bool,
    /// Set if arrays may be on an accelerator.
    touches: Option<Touches>,
    /// Whether all that the current code looks into has been fetched.
    has_fetched: bool,
    /// The function being written, while a call of itself may still be inlined.
    unrolling: Option<FunctionId>,
    /// Whether the current code is in a loop of the function being written.
    is_repeated: bool,
    builder: Builder,
    frame: Frame,
}

/// One call of a function of the typed program.
struct Frame {
    id: FunctionId,
    slots: Vec<Input>,
    /// Without one for `RETURN`, that returns.
    labels: FxHashMap<program::Label, Label>,
    /// The cells of a record that has been made, until their own statements.
    unfilled: FxHashMap<Slot, Input>,
    caller: Trace,
}

/// Also gives the regions that the code calls.
pub fn translate(
    program: &Program,
    types: &Types,
    plan: Plan,
    threaded: FxHashMap<FunctionId, Independence>,
    options: Options,
) -> (Code, Vec<Program>) {
    let mut first_globals = vec![RESERVED_GLOBALS + program.sizes.len()];
    for (index, &global) in program.globals.iter().enumerate() {
        first_globals.push(first_globals[index] + types.results(global).count());
    }
    let mut translator = Translator {
        program,
        types,
        inlining: Inlining::new(program, &plan),
        rooms: if options.is_compiled {
            records::plan_rooms(program, types)
        } else {
            Default::default()
        },
        touches: options.leaves_arrays.then(|| Touches::new(program, types, &plan)),
        has_fetched: true,
        plan,
        threaded,
        options,
        functions: vec![Function::default()],
        indices: FxHashMap::default(),
        pending: Vec::new(),
        first_globals,
        traces: FxHashMap::default(),
        regions: Vec::new(),
        is_complete: true,
        unrolling: None,
        is_repeated: false,
        builder: Builder::new(&[], Vec::new()).0,
        frame: Frame::new(program, program.entry, &[], None),
    };
    translator.main();
    while let Some(id) = translator.pending.pop() {
        translator.function(id);
    }
    let threaded =
        translator.threaded.keys().filter_map(|id| translator.indices.get(id)).copied().collect();
    let Translator { functions, first_globals, traces, regions, mut plan, is_complete, .. } =
        translator;
    let mut traces: Vec<_> = traces.into_iter().collect();
    traces.sort_unstable_by_key(|entry| entry.1);
    let is_mutated = |&at: &usize| program.parameters[at].role == Role::Mutated;
    let code = Code {
        functions,
        computed_globals: first_globals[0]..first_globals[program.globals.len()],
        threaded,
        sites: program.sites.clone(),
        traces: traces.into_iter().map(|entry| entry.0).collect(),
        mutated_parameters: (0..program.parameters.len()).filter(is_mutated).collect(),
        results: program.results.clone(),
        handles: program.handles.clone(),
        nestings: program.nestings.clone(),
        has_open_tape: plan.has_open_tape,
        is_complete,
        leaves_arrays: options.leaves_arrays,
        has_state: program.state != StateUse::None,
    };
    let regions = regions.iter().filter_map(|id| plan.regions.remove(id));
    (code, regions.map(|region| region.program).collect())
}

impl Frame {
    fn new(program: &Program, id: FunctionId, arguments: &[Input], caller: Trace) -> Self {
        let mut slots = arguments.to_vec();
        let count = program.functions[id.index()].slot_count as usize;
        slots.resize(count, Input::Undefined(Class::INT));
        Self { id, slots, labels: FxHashMap::default(), unfilled: FxHashMap::default(), caller }
    }
}

impl<'p> Translator<'p> {
    fn class(&self, id: TypeId) -> Class {
        match self.types.get(id) {
            SlotType::Scalar(element) => Class::Scalar(element),
            SlotType::Array { .. } | SlotType::Cell(_) => Class::Reference,
            SlotType::Undefined => Class::INT,
        }
    }

    fn type_of(&self, operand: Operand) -> TypeId {
        self.types.of(self.frame.id, operand)
    }

    fn classes(&self, slots: &[Slot]) -> Vec<Class> {
        slots.iter().map(|&slot| self.class(self.type_of(Operand::Slot(slot)))).collect()
    }

    /// The classes of a function's parameters and of its results.
    fn signature(&self, id: FunctionId) -> (Vec<Class>, Vec<Class>) {
        let slots = 0..self.program.functions[id.index()].parameter_count;
        let parameters = slots.map(|slot| self.class(self.types.of(id, Operand::Slot(Slot(slot)))));
        (parameters.collect(), self.types.results(id).map(|it| self.class(it)).collect())
    }

    /// Sets the sizes and the globals, which no other function changes, and calls the entry.
    fn main(&mut self) {
        let program = self.program;
        let (parameters, results) = self.signature(program.entry);
        let arguments;
        (self.builder, arguments) = Builder::new(&parameters, results);
        self.frame = Frame::new(program, program.entry, &arguments, None);
        for (global, size, _) in self.entry_sizes() {
            self.builder.step(Op::SetGlobal(global), vec![size], &[]);
        }
        let computed = program.globals.iter().filter(|_| program.state != StateUse::Resumes);
        for (index, &global) in computed.enumerate() {
            for (at, value) in
                (self.first_globals[index]..).zip(self.call_apart(global, Vec::new()))
            {
                self.builder.step(Op::SetGlobal(at), vec![value], &[]);
            }
        }
        let results = self.call_apart(program.entry, arguments);
        self.builder.end(Instruction::Return(results));
        self.functions[0] = self.finished();
    }

    /// In a frame of the entry: the global of each size, its value, and whether that is for good.
    fn entry_sizes(&mut self) -> Vec<(usize, Input, bool)> {
        let program = self.program;
        let measure = |(global, size): (usize, &program::ArgumentSize)| {
            let earlier = program.parameters[..size.parameter].iter();
            let slot = earlier.map(|it| it.value_type.element.part_count() as u32).sum();
            let array = self.array(Operand::Slot(Slot(slot)));
            (global, array.size(&mut self.builder, size.dimension), array.is_fixed)
        };
        (RESERVED_GLOBALS..).zip(&program.sizes).map(measure).collect()
    }

    fn function(&mut self, id: FunctionId) {
        let (parameters, results) = self.signature(id);
        let arguments;
        (self.builder, arguments) = Builder::new(&parameters, results);
        self.frame = Frame::new(self.program, id, &arguments, None);
        self.has_fetched = !self.fetches_for_itself(id);
        self.unrolling =
            Some(id).filter(|&id| self.options.is_compiled && self.inlining.unrolls(id));
        if self.inlining.is_recursive(id) {
            self.tick();
        } else if id == self.program.entry {
            // So a check against one of these sizes is known to be one against its array.
            for (global, size, _) in self.entry_sizes().into_iter().filter(|it| it.2) {
                self.builder.note(Op::Global(global), Vec::new(), size);
            }
        }
        self.block(&self.program.functions[id.index()].body);
        let function = self.finished();
        self.functions[self.indices[&id]] = function;
    }

    fn finished(&mut self) -> Function {
        unused::remove_unused_steps(std::mem::take(&mut self.builder.function))
    }

    fn tick(&mut self) {
        if self.options.polls {
            self.builder.step(Op::Tick, Vec::new(), &[]);
        }
    }

    fn call(&mut self, id: FunctionId, arguments: Vec<Input>) -> Vec<Input> {
        let (parameters, results) = self.signature(id);
        let arguments = typed(arguments, parameters.into_iter());
        match self.plan.regions.get(&id).map(|region| region.occasion) {
            Some(Occasion::Always) => return self.call_region(id, arguments),
            Some(occasion) => return self.offer_region(id, arguments, occasion),
            None => {}
        }
        if self.threaded.contains_key(&id) {
            return self.call_on_threads(id, arguments);
        }
        let unrolled = self.unrolling.take_if(|own| *own == id);
        if unrolled.is_some() {
            self.tick();
        } else if !self.inlining.is_inlined(id, self.frame.id, self.is_repeated) {
            return self.call_apart(id, arguments);
        }
        let mut frame = Frame::new(self.program, id, &arguments, self.builder.trace);
        let exit = self.builder.label(&results);
        frame.labels.insert(program::Label::RETURN, exit);
        let caller = std::mem::replace(&mut self.frame, frame);
        self.block(&self.program.functions[id.index()].body);
        (self.frame, self.unrolling) = (caller, self.unrolling.or(unrolled));
        self.builder.place(exit)
    }

    fn repeatedly(&mut self, write: impl FnOnce(&mut Self) -> Vec<Input>) -> Vec<Input> {
        let outer = std::mem::replace(&mut self.is_repeated, true);
        let results = write(self);
        self.is_repeated = outer;
        results
    }

    /// Of a function that is not inlined.
    fn index_of(&mut self, id: FunctionId) -> usize {
        *self.indices.entry(id).or_insert_with(|| {
            self.pending.push(id);
            self.functions.push(Function::default());
            self.functions.len() - 1
        })
    }

    fn call_apart(&mut self, id: FunctionId, arguments: Vec<Input>) -> Vec<Input> {
        let (index, results) = (self.index_of(id), self.signature(id).1);
        self.builder.step(Op::Call(index), arguments, &results)
    }

    fn global(&mut self, index: u32, classes: Vec<Class>) -> Vec<Input> {
        let places = (self.first_globals[index as usize]..).zip(classes);
        places.map(|(at, class)| self.builder.pure(Op::Global(at), Vec::new(), class)).collect()
    }

    fn input(&mut self, operand: Operand) -> Input {
        match operand {
            Operand::Slot(slot) => match self.frame.slots[slot.index()] {
                Input::Undefined(_) => Input::Undefined(self.class(self.type_of(operand))),
                input => input,
            },
            Operand::Constant(scalar) => Input::Constant(scalar),
            Operand::Size(size) => self.builder.pure(
                Op::Global(RESERVED_GLOBALS + size.index()),
                Vec::new(),
                Class::INT,
            ),
            Operand::Undefined => Input::Undefined(Class::INT),
        }
    }

    fn inputs(&mut self, operands: &[Operand]) -> Vec<Input> {
        operands.iter().map(|&operand| self.input(operand)).collect()
    }

    fn bind(&mut self, slots: &[Slot], values: Vec<Input>) {
        for (slot, value) in slots.iter().zip(values) {
            self.frame.slots[slot.index()] = value;
        }
    }

    fn move_to(&mut self, site: Option<SiteId>) {
        if let Some(site) = site {
            let unused = self.traces.len();
            self.builder.trace =
                Some(*self.traces.entry((site, self.frame.caller)).or_insert(unused));
        }
    }

    fn block(&mut self, block: &'p Block) {
        let outer = self.builder.trace;
        self.statements(&block.statements);
        match &block.end {
            _ if !self.builder.is_live => {}
            End::Jump(label, operands) => {
                let values = self.inputs(operands);
                match self.frame.labels.get(label) {
                    Some(&target) => self.builder.jump(target, values),
                    None => self.give_back(values),
                }
            }
            End::Throw(throw) => {
                self.fetch_for_end(&block.end);
                self.throw(throw);
            }
            End::Unreachable => self.builder.end(Instruction::Unreachable),
        }
        self.builder.trace = outer;
    }

    fn give_back(&mut self, values: Vec<Input>) {
        let values = typed(values, self.builder.function.results.iter().copied());
        self.builder.end(Instruction::Return(values));
    }

    fn statements(&mut self, mut statements: &'p [Statement]) {
        let outer = self.builder.trace;
        while let [statement, rest @ ..] = statements
            && self.builder.is_live
        {
            self.move_to(statement.site);
            self.open_record(statement, rest);
            statements = self.rule(statement, rest).unwrap_or_else(|| {
                let had_fetched = self.fetch_for(statement);
                let values = self.action(statement);
                self.has_fetched = had_fetched;
                self.bind(&statement.results, values);
                rest
            });
            self.builder.trace = outer;
        }
    }

    fn throw(&mut self, throw: &Throw) {
        self.move_to(throw.site);
        let (mut formats, mut inputs, mut elements) = (Vec::new(), Vec::new(), Vec::new());
        for piece in &throw.message {
            formats.push(match *piece {
                Piece::Text(ref text) => Format::Text(text.clone()),
                Piece::Value(operand) => {
                    let shape = self.shape(operand);
                    inputs.push(self.input(operand));
                    elements.push(shape.element);
                    if shape.depth == 0 {
                        Format::Number(Style::Printed)
                    } else {
                        Format::Bytes { is_escaped: false }
                    }
                }
            });
        }
        let service = Service::Throw { exception: throw.exception.clone(), formats, elements };
        self.builder.step(Op::Service(service), inputs, &[]);
        self.builder.end(Instruction::Unreachable);
    }

    fn open(&mut self, label: program::Label, classes: &[Class]) -> Label {
        let target = self.builder.label(classes);
        self.frame.labels.insert(label, target);
        target
    }

    fn action(&mut self, statement: &'p Statement) -> Vec<Input> {
        let classes = self.classes(&statement.results);
        match &statement.action {
            Action::Primitive(Primitive::LocalTape, _) => {
                self.builder.function.owns_tape = true;
                Vec::new()
            }
            Action::Primitive(primitive, operands) => {
                self.primitive(primitive, operands, &statement.results)
            }
            Action::Call(callee, operands) => {
                let arguments = self.inputs(operands);
                self.call(*callee, arguments)
            }
            Action::Global(index) => self.global(*index, classes),
            Action::If { label, condition, then_block, else_block } => {
                let (join, condition) = (self.open(*label, &classes), self.input(*condition));
                let arms = [self.builder.label(&[]), self.builder.label(&[])];
                self.builder.branch(condition, arms);
                for (arm, block) in arms.into_iter().zip([then_block, else_block]) {
                    self.builder.place(arm);
                    self.block(block);
                }
                self.builder.place(join)
            }
            Action::Scope { label, body } => {
                let join = self.open(*label, &classes);
                self.block(body);
                self.builder.place(join)
            }
            Action::Try { label, body, handler } => {
                let (join, start) = (self.open(*label, &classes), self.builder.label(&[]));
                let outer = self.builder.handler.replace(start);
                self.block(body);
                self.builder.handler = outer;
                self.builder.place(start);
                self.block(handler);
                self.builder.place(join)
            }
            Action::Loop(looped) => self.repeatedly(|this| this.while_loop(looped, &classes)),
            Action::Map(map) => self.repeatedly(|this| this.map(map, &statement.results)),
        }
    }

    fn while_loop(&mut self, looped: &'p program::Loop, classes: &[Class]) -> Vec<Input> {
        let initial = self.inputs(&looped.initial);
        let (head, carried) = self.builder.open_loop(classes, initial);
        self.frame.labels.insert(looped.repeat, head);
        self.bind(&looped.carried, carried.clone());
        let leave = self.open(looped.leave, classes);
        let test = self.open(looped.test, &[Class::Scalar(program::ElementType::Bool)]);
        self.block(&looped.condition);
        let goes_on = self.builder.place(test)[0];
        let [body, done] = [self.builder.label(&[]), self.builder.label(&[])];
        self.builder.branch(goes_on, [body, done]);
        self.builder.place(body);
        self.tick();
        self.block(&looped.body);
        self.builder.place(done);
        self.builder.jump(leave, carried);
        self.builder.place(leave)
    }

    fn map(&mut self, map: &'p program::Map, results: &[Slot]) -> Vec<Input> {
        let sizes = self.inputs(&map.sizes);
        let classes: Vec<_> =
            results.iter().map(|&it| self.array(Operand::Slot(it)).element).collect();
        let arrays: Vec<_> =
            classes.iter().map(|&it| Array::to_fill(&mut self.builder, it, &sizes)).collect();
        let (indices, position, loops) = self.builder.open_indices(&sizes);
        self.tick();
        for (slot, &index) in map.indices.iter().zip(&indices) {
            self.frame.slots[slot.index()] = self.builder.add(index, int(1));
        }
        let given = self.open(map.label, &classes);
        self.block(&map.body);
        for (array, element) in arrays.iter().zip(self.builder.place(given)) {
            array.write_within(&mut self.builder, position, element);
        }
        self.builder.close_indices(&indices, loops);
        arrays.iter().map(|array| array.reference).collect()
    }
}
