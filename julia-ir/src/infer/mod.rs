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
mod ages;
mod arguments;
mod assumptions;
mod attempt;
mod boxes;
mod branch;
mod call;
mod cells;
mod closures;
mod containers;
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
mod locals;
mod long_tuples;
mod loops;
mod method;
mod method_error;
mod narrowing;
mod near_miss;
mod parameters;
mod placeholders;
mod queries;
mod real_or_complex;
mod report;
mod shared_fields;
mod signature;
mod specialise;
mod structs;
mod top_level;
mod type_expr;
mod variables;
mod watch;
mod window;

use std::rc::Rc;

pub use assumptions::Finding;
pub use frame::Frame;
pub use intrinsics::elementwise_named;
use julia_program::{Function, FunctionId};
pub use method::{Body, Method};
use rustc_hash::{FxHashMap, FxHashSet};
pub use signature::Signature;
pub use specialise::Specialisation;
pub use top_level::Repetition;
pub use type_expr::applied_type;

use crate::expand::Expansion;
use crate::name::Name;
use crate::problem::Problem;
use crate::span::Span;
use crate::syntax::tree;
use crate::types::{Definition, Type, Variable};
use crate::value::{Abstract, Value};
use crate::world::{Age, ModuleId, World};
use crate::{budget, limits};

pub struct Inference {
    pub world: World,
    pub output: Output,
    pub expansion: Expansion,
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
    /// Of the statement at top level that is being inferred.
    age: Age,
    /// The ages at which the work in progress would have come out the same.
    valid: ages::Ages,
    differentiation: intrinsics::Differentiation,
    custom_rules: Vec<intrinsics::CustomRule>,
    /// By their sources, several of which a macro may make from one place.
    types: FxHashMap<*const tree::TypeDefinition, Rc<Definition>>,
    user_types: FxHashSet<Rc<Definition>>,
    library_types: FxHashMap<Rc<Definition>, Name>,
    closures: FxHashMap<(*const tree::Closure, Vec<Option<Type>>), Rc<Definition>>,
    /// By their declarations and bounds. They outlast a pass, as assumptions mention them.
    type_variables: FxHashMap<(*const tree::TypeVariable, Type, Type), Rc<Variable>>,
    user_closures: FxHashSet<Rc<Definition>>,
    closure_sources: FxHashMap<Rc<Definition>, *const tree::Closure>,
    intrinsics: FxHashMap<Rc<Definition>, intrinsics::Intrinsic>,
}

/// What has been inferred under the current assumptions.
#[derive(Default)]
pub struct Output {
    pub functions: Vec<Function>,
    /// The initialisers of globals that have run-time parts, each after those that it reads.
    pub globals: Vec<FunctionId>,
    /// The user's among those, and whether they can be computed again.
    pub statements: Vec<(u32, Repetition)>,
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
    /// By id, the methods that take a type from a package that we do not have.
    pub missing_packages: FxHashMap<u32, Problem>,
    /// Errors in definitions, which do not belong to any call.
    pub problems: Vec<Problem>,
}

#[derive(Default)]
struct Caches {
    specialisations: ages::ByAge<specialise::Key, Rc<Specialisation>>,
    /// The finished ones, oldest first.
    history: Vec<(specialise::Key, FunctionId)>,
    /// The unfinished specialisations that a recursive call has relied on.
    guesses_used: FxHashSet<FunctionId>,
    signatures: FxHashMap<u32, Option<Rc<Signature>>>,
    /// By the types of a call, and whether it has keywords.
    dispatches: ages::ByAge<(Type, bool), Rc<dispatch::Choice>>,
    /// Functions, types and modules.
    globals: FxHashMap<(ModuleId, Name), Value>,
    /// What each statement at top level gives. `None` while it is being inferred.
    steps: FxHashMap<usize, Option<top_level::Computed>>,
    /// The cell of each global variable that has one.
    variable_cells: FxHashMap<usize, top_level::Computed>,
    /// The statement that a script never gets past, and why.
    last_step: Option<(usize, Problem)>,
}

impl Inference {
    pub fn new(world: World) -> Self {
        Self {
            world,
            output: Output::default(),
            expansion: Expansion::default(),
            methods: method::Tables::default(),
            caches: Caches::default(),
            assumptions: Default::default(),
            is_exhausted: false,
            limit_passed: None,
            stack: Vec::new(),
            depth: 0,
            widenings: 0,
            age: Age::END,
            valid: ages::all(),
            differentiation: intrinsics::Differentiation::Off,
            custom_rules: Vec::new(),
            types: FxHashMap::default(),
            user_types: FxHashSet::default(),
            library_types: FxHashMap::default(),
            closures: FxHashMap::default(),
            type_variables: FxHashMap::default(),
            user_closures: FxHashSet::default(),
            closure_sources: FxHashMap::default(),
            intrinsics: FxHashMap::default(),
        }
    }

    /// Runs `work` until no assumption fails during it.
    pub fn settle<T>(&mut self, mut work: impl FnMut(&mut Self) -> T) -> T {
        let mut spare = limits::REPEATED_STEPS;
        loop {
            let start = budget::spent();
            let result = work(self);
            if !self.assumptions.are_disproved() || (self.is_exhausted && budget::is_spent()) {
                return result;
            }
            let repeated = spare.min(budget::spent() - start);
            budget::refund(repeated);
            spare -= repeated;
            self.assumptions.weaken();
            (self.is_exhausted, self.limit_passed) = (false, None);
            self.caches = Caches::default();
            self.output = Output::default();
        }
    }
}
