//! Which of a library's names a user's program can reach. All the others are private helpers.

use super::{Binding, ModuleId, World};
use crate::name::Name;

/// Names that the real library has too, with our meaning, and that the manual does not promise.
const UNEXPORTED: &[(&str, &str)] = &[
    (
        "Base",
        "BitInteger BitSigned BitUnsigned BroadcastFunction By EltypeUnknown Enumerate Filter Fix1 \
         Fix2 Flatten Forward ForwardOrdering Generator HasEltype HasLength HasShape IOError IsInfinite \
         IteratorEltype IteratorSize LogRange Lt Math OneTo Order Ordering Pairs RefValue \
         ReinterpretArray ReshapedArray Reverse ReverseOrdering SizeUnknown Slice add_sum andand \
         broadcastable broadcasted checked_abs checked_add checked_mul checked_neg checked_sub \
         dotview exponent_bias front isdone literal_pow lt mapreduce_empty materialize \
         materialize! maybeview mul_prod oneto ord oror power_by_squaring print_array print_matrix \
         product reduce_empty \
         reduce_first require_one_based_indexing setindex show_default tail vect",
    ),
    (
        "Iterators",
        "Accumulate Count Cycle Drop DropWhile Enumerate Filter Flatten Pairs Repeated Rest \
         Reverse Stateful Take TakeWhile Zip peel",
    ),
    ("Random", "GLOBAL_RNG default_rng seed!"),
    ("LinearAlgebra", "AbstractTriangular AdjointFactorization Givens checksquare"),
    ("AbstractFFTs", "Plan"),
    ("FFTW", "Plan"),
    ("NNlib", "within_gradient"),
    ("Zygote", "Buffer checkpointed dropgrad forwarddiff hessian_reverse hook ignore isderiving"),
    ("Losses", "xlogx xlogy"),
    ("Flux", "convfilter create_bias nfan tail xlogx xlogy"),
];

impl World {
    /// Whether the user's code may write `module.name`, or import the name from there.
    pub fn is_reachable(&self, module: ModuleId, name: Name) -> bool {
        let library = self.module(module);
        if library.is_user || library.public.contains(&name) || self.inherits(module, name) {
            return true;
        }
        let (own, text) = (library.name.text(), name.text());
        let mut lists = UNEXPORTED.iter().filter(|(owner, _)| **owner == *own);
        lists.any(|(_, names)| names.split(' ').any(|listed| *listed == *text))
    }

    /// Whether this library, or one that it uses, exports the name or has a module by it.
    fn inherits(&self, module: ModuleId, name: Name) -> bool {
        let library = self.module(module);
        library.exports.contains(&name)
            || matches!(library.bindings.get(&name), Some(&Binding::Module(it)) if it != ModuleId::CORE)
            || library.usings.iter().any(|&used| self.inherits(used, name))
    }
}
