//! What a compiled block offers to Rust.

use julia_program::{ElementType, Nested, Program, Scalar};

use crate::entry::Group;

/// The entries of one block, and the types that cross their boundaries.
#[derive(Debug, Default)]
pub struct Interface {
    pub entries: Vec<Entry>,
    pub records: Vec<Record>,
    pub handles: Vec<Handle>,
    /// The Julia names of the functions that would have been entries, but for their errors.
    pub failed: Vec<String>,
    /// Tentative entries that have errors. They are reported only where Rust calls them.
    pub unavailable: Vec<Unavailable>,
    /// The statements at top level, if they have to run before any entry.
    pub top_level: Option<Program>,
    /// Whether Rust gets a function that runs them.
    pub is_script: bool,
}

#[derive(Debug)]
pub struct Unavailable {
    /// The Julia name.
    pub name: String,
    pub argument_count: usize,
    pub error: String,
}

impl Interface {
    /// The positions of the handles' settings among an entry's parameters.
    pub fn setting_parameters(&self, entry: &Entry) -> Vec<usize> {
        self.setting_positions(entry.arguments.iter().map(|(_, form)| form))
    }

    /// The same among its results.
    pub fn setting_results(&self, entry: &Entry) -> Vec<usize> {
        let replaced = entry.replaced.iter().map(|&index| &entry.arguments[index].1);
        self.setting_positions(std::iter::once(&entry.result).chain(replaced))
    }

    fn setting_positions<'a>(&self, forms: impl Iterator<Item = &'a Form>) -> Vec<usize> {
        let groups = forms.flat_map(|form| self.groups(form));
        groups.enumerate().filter_map(|(position, group)| group.and(Some(position))).collect()
    }

    /// For each value that a form flattens to, its group if it is a setting.
    pub(crate) fn groups(&self, form: &Form) -> Vec<Option<&Group>> {
        match form {
            Form::Nothing => Vec::new(),
            Form::Tuple(parts) => parts.iter().flat_map(|part| self.groups(part)).collect(),
            Form::Wide { .. } => vec![None; 2],
            Form::Optional(payload) => [vec![None], self.groups(payload)].concat(),
            Form::Record(index) => {
                self.records[*index].fields.iter().flat_map(|it| self.groups(&it.1)).collect()
            }
            Form::Handle(index) => self.handles[*index].groups.iter().map(Option::as_ref).collect(),
            _ => vec![None],
        }
    }
}

#[derive(Debug)]
pub struct Entry {
    /// The Julia name.
    pub name: String,
    pub documentation: Option<String>,
    /// It may be a mere helper: no list of exports names it, it takes text or a list, and the block
    /// has entries that do not. So nothing about it may fail the build.
    pub is_tentative: bool,
    /// The Julia name and the form of each argument. An unnamed one starts with `#`.
    pub arguments: Vec<(String, Form)>,
    pub result: Form,
    /// The arguments that have a field assigned or a list changed. Their new values follow the result.
    pub replaced: Vec<usize>,
    /// The inferred types of the entry and of the user's functions that it calls, for people.
    pub inferred_types: String,
    /// Its parameters and results are the forms above, flattened in order.
    pub program: Program,
}

/// How a Julia value appears in Rust, and how it flattens into scalars and arrays.
#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    /// `()`, which flattens to no value.
    Nothing,
    Scalar(ElementType),
    Array {
        element: ElementType,
        rank: usize,
    },
    /// Flattens to a vector of its bytes.
    Text,
    /// Flattens to its code, a `UInt32`.
    Character,
    /// An integer of 128 bits. Flattens to its upper half, which has its sign, and then its lower.
    Wide {
        is_signed: bool,
    },
    /// A `Vec`. Flattens to one vector of `UInt64`s, which holds all that is inside it.
    List(Box<Form>),
    /// An ndarray array, which only a list holds.
    HostArray {
        element: ElementType,
        rank: usize,
    },
    Tuple(Vec<Form>),
    /// Flattens to a `Bool`, then the payload. An absent payload is zeros and empty arrays.
    Optional(Box<Form>),
    /// An index into [`Interface::records`].
    Record(usize),
    /// An index into [`Interface::handles`].
    Handle(usize),
}

/// A Julia struct or named tuple that becomes a Rust struct with public fields.
#[derive(Debug, PartialEq)]
pub struct Record {
    /// A valid Rust identifier, unique among the block's records and handles.
    pub name: String,
    pub julia_type: String,
    pub documentation: Option<String>,
    /// Julia names.
    pub fields: Vec<(String, Form)>,
}

/// A value that Rust only holds and passes back, such as a model.
#[derive(Debug, Default)]
pub struct Handle {
    /// A valid Rust identifier, unique among the block's records and handles.
    pub name: String,
    pub julia_type: String,
    /// Each scalar or array inside, by its path, as in `layers.1.weight`.
    pub leaves: Vec<(String, Form)>,
    /// For each leaf, its group if it is a setting: a number that only `load` can change.
    pub(crate) groups: Vec<Option<Group>>,
    /// The leaves that are arrays of arrays.
    pub(crate) nested: Vec<Nested>,
    /// The numbers that are no leaves, since they decide the structure.
    pub fixed: Vec<(String, Scalar)>,
    /// The path of each `LayerNorm`'s `ϵ`, which the first release's checkpoints hold as its root.
    pub layer_norm_epsilons: Vec<String>,
    pub has_optimiser: bool,
    /// Each leaf that says whether the next is a number, or stands for `nothing`.
    pub optional: Vec<usize>,
}
