//! The numbers that are the same in every value of a handle, such as a learning rate.
//!
//! Inference folds them at first, but a checkpoint may hold others. So the block is compiled again
//! with each as a *setting*: a leaf of the handle that joins the cache key. Graph building then
//! folds it, and the executable is the same. A number stays *fixed* if the block would no longer
//! compile or look the same from Rust, or if a size depends on it.
//!
//! The floats in the library's layers, and the numbers in its optimisers, decide no size or type there, so they are
//! *presumed* to be settings from the first pass on. Most blocks then need no second.

use julia_program::{ElementType, Role, Scalar};
use rustc_hash::FxHashSet;

use crate::budget;
use crate::infer::Inference;
use crate::interface::{Entry, Interface};
use crate::name::Name;
use crate::types::Type;
use crate::value::{Abstract, Kind};

/// The numbers that become settings together: those of one type in one field of any instance.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Group {
    owner: Owner,
    element: ElementType,
}

/// The nearest named field around a number.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Owner {
    /// The struct's name, if it is one of Flux's.
    layer: Option<String>,
    /// Whether it is a layer or an optimiser of the library.
    is_library: bool,
    is_of_optimiser: bool,
    definition: Option<u32>,
    field: String,
}

impl Owner {
    /// That of the field at `index` in a value which has this one.
    pub fn of_field(&self, cx: &Inference, julia_type: &Type, index: usize) -> Self {
        let Some(field) = julia_type.field_names().get(index).map(ToString::to_string) else {
            return self.clone();
        };
        let definition = julia_type.definition();
        let library = definition.and_then(|it| cx.library_of(it));
        let is_from = |name| library == Some(Name::new(name));
        let layer = definition.filter(|_| is_from("Flux")).map(|it| it.name.to_string());
        let is_of_optimiser = is_from("Optimisers");
        let is_library = is_from("Flux") || is_of_optimiser;
        Self { layer, is_library, is_of_optimiser, definition: definition.map(|it| it.id), field }
    }

    pub fn group(&self, number: Scalar) -> Group {
        Group { owner: self.clone(), element: number.element }
    }

    /// Even where it is no constant it joins the cache key, so that a frozen array gets no gradient.
    pub fn is_frozen_flag(&self) -> bool {
        self.is_of_optimiser && self.field == "frozen"
    }

    /// Likewise for whether a layer trains, so that an executable has only one mode.
    pub fn is_mode(&self) -> bool {
        self.layer.is_some() && self.field == "active"
    }

    pub fn is_layer_norm_epsilon(&self) -> bool {
        self.layer.as_deref() == Some("LayerNorm") && self.field == "ϵ"
    }
}

impl Group {
    pub fn is_presumed(&self) -> bool {
        self.owner.is_library && (self.element.is_float() || self.owner.is_of_optimiser)
    }

    /// A stride, a count of channels or a missing bias. The build checks sizes with these.
    fn shapes_a_layer(&self) -> bool {
        self.owner.layer.is_some() && !self.element.is_float() && !self.owner.is_mode()
    }
}

/// `known`, without the constants for whose group `is_setting` holds.
pub fn unfold(
    cx: &Inference,
    known: &Abstract,
    owner: &Owner,
    is_setting: &mut dyn FnMut(Group) -> bool,
) -> Abstract {
    budget::spend(budget::PART);
    match known.kind() {
        Kind::Constant(number) if is_setting(owner.group(*number)) => known.widen(),
        Kind::Struct(julia_type, fields) => {
            let field = |(index, field)| {
                unfold(cx, field, &owner.of_field(cx, julia_type, index), is_setting)
            };
            let fields = fields.iter().enumerate().map(field).collect();
            Abstract::new(Kind::Struct(julia_type.clone(), fields))
        }
        _ => known.clone(),
    }
}

/// Gives the block with as many settings as it can have. `compile` is one pass with these groups as
/// settings, and gives `None` after an error or if a layout has widened. `folded` has only the
/// `presumed` ones.
pub fn free(
    cx: &mut Inference,
    folded: Interface,
    layouts: &[Abstract],
    presumed: Vec<Group>,
    compile: impl Fn(&mut Inference, &[Group]) -> Option<Interface>,
) -> Interface {
    let tangent_types = cx.output.tangent_types.clone();
    let mut pending = vec![candidates(cx, layouts)];
    pending[0].retain(|group| !presumed.contains(group));
    let (mut accepted, mut best) = (presumed, None);
    while let Some(mut groups) = pending.pop() {
        if groups.is_empty() {
            continue;
        }
        let tried = [&accepted[..], &groups].concat();
        let outcome = cx.attempt(|cx| {
            let interface = compile(cx, &tried)?;
            // A gradient that was `nothing` would be zeros, and an optimiser treats those otherwise.
            let keeps_gradients = cx.output.tangent_types.is_subset(&tangent_types);
            (keeps_gradients && looks_the_same(&folded, &interface)).then_some(interface)
        });
        let (count, sizing) = (groups.len(), outcome.as_ref().map(deciding_sizes));
        groups.retain(|group| sizing.as_ref().is_none_or(|sizing| !sizing.contains(group)));
        match outcome {
            Some(interface) if sizing.is_some_and(|it| it.is_empty()) => {
                (accepted, best) = (tried, Some(interface));
            }
            _ if groups.len() < count => pending.push(groups),
            _ if count > 1 => {
                // Floats are seldom to blame, so they get a try of their own.
                let floats = groups.partition_point(|group| group.element.is_float());
                let rest = groups.split_off(if floats % count == 0 { count / 2 } else { floats });
                pending.extend([rest, groups]);
            }
            _ => {}
        }
    }
    with_settings_in_keys(best.unwrap_or(folded))
}

/// With the floats first.
fn candidates(cx: &Inference, layouts: &[Abstract]) -> Vec<Group> {
    let (mut groups, mut seen) = (Vec::new(), FxHashSet::default());
    let mut note = |group: Group| {
        if !group.shapes_a_layer() && seen.insert(group.clone()) {
            groups.push(group);
        }
        false
    };
    let walk = || layouts.iter().for_each(|it| drop(unfold(cx, it, &Owner::default(), &mut note)));
    budget::within(walk);
    groups.sort_by_key(|group| !group.element.is_float());
    groups
}

/// The role of each of an entry's parameters, and its group if it is a setting.
fn roles<'a>(
    interface: &'a Interface,
    entry: &'a Entry,
) -> impl Iterator<Item = (Role, Option<&'a Group>)> {
    let groups = entry.arguments.iter().flat_map(|(_, form)| interface.groups(form));
    entry.program.parameters.iter().map(|parameter| parameter.role).zip(groups)
}

fn looks_the_same(folded: &Interface, other: &Interface) -> bool {
    let is_same = |(a, b): (&Entry, &Entry)| {
        let is_given = |(_, group): &(Role, Option<&Group>)| group.is_none();
        (&a.name, &a.arguments, &a.result, &a.replaced)
            == (&b.name, &b.arguments, &b.result, &b.replaced)
            && roles(folded, a).filter(is_given).eq(roles(other, b).filter(is_given))
    };
    folded.records == other.records
        && folded.handles.iter().map(|it| &it.name).eq(other.handles.iter().map(|it| &it.name))
        && folded.entries.len() == other.entries.len()
        && folded.entries.iter().zip(&other.entries).all(is_same)
}

pub fn deciding_sizes(interface: &Interface) -> FxHashSet<Group> {
    let parameters = interface.entries.iter().flat_map(|entry| roles(interface, entry));
    parameters.filter(|(role, _)| *role == Role::Static).filter_map(|it| it.1.cloned()).collect()
}

fn with_settings_in_keys(mut interface: Interface) -> Interface {
    for index in 0..interface.entries.len() {
        for position in interface.setting_parameters(&interface.entries[index]) {
            interface.entries[index].program.parameters[position].role = Role::Static;
        }
    }
    interface
}
