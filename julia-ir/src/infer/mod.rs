//! Type and size inference, which writes the typed program as it goes.
//!
//! An abstract interpreter runs each method once for each combination of abstract arguments, and
//! caches that *specialisation*: the abstract result, the errors, and a function of the typed
//! program with whatever is left to do at run time. A constant condition follows one arm; any
//! other follows both and joins them. A loop is run again until what it carries stops widening,
//! and a recursive call until its result does.
//!
//! Whether a field is ever assigned or a vector resized, and what a cell or a box may hold, are
//! assumed rather than known.
//! A pass that disproves [`assumptions`] is thrown away, and made again with weaker ones.
//!
//! Inference ends because every kind of growth has a bound in `limits`, and all work is charged to
//! the `budget`. Passing either is an error at the user's call that names it.

mod advice;
mod arguments;
mod assumptions;
mod attempt;
mod boxes;
mod branch;
mod call;
mod cells;
mod closures;
mod declarations;
mod dependence;
mod dispatch;
mod emit;
mod exceptions;
mod expr;
mod fold;
mod frame;
mod globals;
mod intrinsics;

mod loops;
mod method;
mod method_error;
mod near_miss;
mod parameters;
mod placeholders;
mod report;
mod signature;
mod specialise;
mod structs;
mod type_expr;
mod variables;
mod watch;
mod window;

use std::rc::Rc;

pub use frame::Frame;
use julia_program::{Function, FunctionId};
pub use method::{Body, Method};
use rustc_hash::{FxHashMap, FxHashSet};
pub use signature::Signature;
pub use specialise::Specialisation;

use crate::budget;
use crate::name::Name;
use crate::problem::Problem;
use crate::span::Span;
use crate::syntax::tree;
use crate::types::{Definition, Type, Variable};
use crate::value::Abstract;
use crate::world::{Age, ModuleId, World};

pub struct Inference {
    pub world: World,
    pub output: Output,
    methods: method::Tables,
    caches: Caches,
    pub assumptions: assumptions::Assumptions,
    /// A limit has been passed, so nothing more is attempted.
    is_exhausted: bool,
    /// The report of it, in case the attempt that met it is discarded.
    pub limit_passed: Option<Problem>,
    stack: Vec<specialise::Activation>,
    /// Expressions in progress.
    depth: usize,
    /// Loops and recursive calls in progress whose types have kept growing.
    widenings: usize,
    /// The place of the constant that is being evaluated, if methods follow it.
    horizon: Option<Age>,
    /// Of the latest method that the work in progress has looked at. If that is within the horizon,
    /// the horizon has made no difference to it.
    latest_met: Age,
    differentiation: intrinsics::Differentiation,
    custom_rules: Option<intrinsics::CustomRules>,
    types: FxHashMap<Span, Rc<Definition>>,
    user_types: FxHashSet<Rc<Definition>>,
    library_types: FxHashMap<Rc<Definition>, Name>,
    closures: FxHashMap<(*const tree::Closure, Vec<Option<Type>>), Rc<Definition>>,
    /// By their declarations and bounds. They outlast a pass, as assumptions mention them.
    type_variables: FxHashMap<(*const tree::TypeVariable, Type, Type), Rc<Variable>>,
    closure_sources: FxHashMap<Rc<Definition>, *const tree::Closure>,
    intrinsics: FxHashMap<Rc<Definition>, intrinsics::Intrinsic>,
}

/// What has been inferred under the current assumptions.
#[derive(Default)]
pub struct Output {
    pub functions: Vec<Function>,
    /// The initialisers of globals that have run-time parts, each after those that it reads.
    pub globals: Vec<FunctionId>,
    /// Each site's place, and the name of the function around it.
    pub sites: Vec<(Span, Name)>,
    /// A line such as `f(::Int64)::Float64` for each of the user's functions.
    pub summaries: FxHashMap<FunctionId, String>,
    /// Values that `typeof` has seen in a signature or a constant: they lay out handles.
    pub prototypes: Vec<Abstract>,
    /// The type of each gradient, which has `nothing` for the arguments that it does not reach.
    pub tangent_types: FxHashSet<Type>,
    /// Where the user's code last made each union.
    pub union_origins: FxHashMap<Type, Span>,
    /// The types of the arrays that are meant to take the place of a number.
    pub replacing_types: FxHashSet<Type>,
    /// Errors in definitions, which do not belong to any call.
    pub problems: Vec<Problem>,
}

/// The types of a call, whether it has keywords, and its horizon.
type DispatchKey = (Type, bool, Option<Age>);

#[derive(Default)]
struct Caches {
    specialisations: FxHashMap<specialise::Key, Rc<Specialisation>>,
    /// The keys above, oldest first.
    history: Vec<specialise::Key>,
    /// The unfinished specialisations that a recursive call has relied on.
    guesses_used: FxHashSet<FunctionId>,
    signatures: FxHashMap<u32, Option<Rc<Signature>>>,
    dispatches: FxHashMap<DispatchKey, (Rc<dispatch::Choice>, Age)>,
    globals: FxHashMap<(ModuleId, Name), globals::Global>,
    constants: FxHashMap<*const tree::Function, Option<globals::Global>>,
}

impl Inference {
    pub fn new(world: World) -> Self {
        Self {
            world,
            output: Output::default(),
            methods: method::Tables::default(),
            caches: Caches::default(),
            assumptions: Default::default(),
            is_exhausted: false,
            limit_passed: None,
            stack: Vec::new(),
            depth: 0,
            widenings: 0,
            horizon: None,
            latest_met: Age::default(),
            differentiation: intrinsics::Differentiation::Off,
            custom_rules: None,
            types: FxHashMap::default(),
            user_types: FxHashSet::default(),
            library_types: FxHashMap::default(),
            closures: FxHashMap::default(),
            type_variables: FxHashMap::default(),
            closure_sources: FxHashMap::default(),
            intrinsics: FxHashMap::default(),
        }
    }

    /// Also gives the age of the latest method that `work` looks at.
    fn noting_age<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> (T, Age) {
        let outer = std::mem::take(&mut self.latest_met);
        let outcome = (work(self), self.latest_met);
        self.meet(outer);
        outcome
    }

    fn meet(&mut self, age: Age) {
        self.latest_met = self.latest_met.max(age);
    }

    /// Runs `work` until no assumption fails during it.
    pub fn settle<T>(&mut self, mut work: impl FnMut(&mut Self) -> T) -> T {
        loop {
            let result = work(self);
            if !self.assumptions.are_disproved() || (self.is_exhausted && budget::is_spent()) {
                return result;
            }
            self.assumptions.weaken();
            (self.is_exhausted, self.limit_passed) = (false, None);
            self.caches = Caches::default();
            self.output = Output::default();
        }
    }
}
