//! The records and handles of one block.
//!
//! A handle keeps the constants and sizes that every value of its type agrees on, so that a
//! model's strides and layer sizes are known at expansion. Each value met widens the layout, and
//! the entries are compiled again until none does.

use julia_program::{ElementType, Nested, ReturnedHandle, Scalar, ValueType};
use rustc_hash::{FxHashMap, FxHashSet};

use super::optional;
use super::settings::{Group, Owner, unfold};
use crate::budget;
use crate::infer::Inference;
use crate::interface::{Form, Handle, Record};
use crate::types::Type;
use crate::value::{Abstract, Kind};

#[derive(Default)]
pub struct Boundary {
    /// With the settings as leaves.
    layouts: Vec<Abstract>,
    /// The same layouts, in which `settings` are still constants.
    folded: Vec<Abstract>,
    settings: FxHashSet<Group>,
    /// Whether new layouts add their presumed groups to `settings`.
    presumes: bool,
    has_widened: bool,
    /// The names that constants give to types, as in `const Model = typeof(build())`.
    aliases: FxHashMap<Type, String>,
    names: FxHashSet<String>,
    records: Vec<(Type, Record)>,
    handles: Vec<(Type, Handle)>,
}

/// `build_model` gives `BuildModel`.
pub fn camel_case(name: &str) -> String {
    let capitalise = |word: &str| word[..1].to_uppercase() + &word[1..];
    let words = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    words.map(capitalise).collect()
}

/// `known` without cells, and without the sizes of one entry's arguments.
fn portable(known: &Abstract) -> Abstract {
    Abstract::new(match known.kind() {
        Kind::Size(_) => return known.widen(),
        Kind::Cell { content, .. } => return portable(content),
        Kind::Struct(julia_type, fields) => {
            Kind::Struct(julia_type.clone(), fields.iter().map(portable).collect())
        }
        Kind::Array { element, sizes } => {
            let sizes =
                sizes.iter().map(|size| size.clone().filter(|size| size.as_constant().is_some()));
            Kind::Array { element: portable(element), sizes: sizes.collect() }
        }
        _ => return known.clone(),
    })
}

impl Boundary {
    pub fn presuming() -> Self {
        Self { presumes: true, ..Self::default() }
    }

    /// Starts from layouts that no value widens, and turns these of their constants into leaves.
    pub fn with_settings(cx: &Inference, folded: &[Abstract], settings: &[Group]) -> Self {
        let settings: FxHashSet<_> = settings.iter().cloned().collect();
        let layout = |it| unfold(cx, it, &Owner::default(), &mut |group| settings.contains(&group));
        let layouts = folded.iter().map(layout).collect();
        Self { layouts, folded: folded.to_vec(), settings, ..Self::default() }
    }

    pub fn has_settings(&self) -> bool {
        !self.settings.is_empty()
    }

    /// The folded layouts, and the settings.
    pub fn into_layouts(self) -> (Vec<Abstract>, Vec<Group>) {
        (self.folded, self.settings.into_iter().collect())
    }

    /// Adds the numbers and arrays of `known`, which lies at `path`, to `handle`.
    fn describe(
        &self,
        cx: &Inference,
        known: &Abstract,
        (path, owner): (&str, &Owner),
        handle: &mut Handle,
    ) {
        budget::spend(budget::EXPRESSION + path.len() / 8);
        let extend = |step: String| if path.is_empty() { step } else { format!("{path}.{step}") };
        if let Kind::Struct(julia_type, fields) = known.kind() {
            let names = julia_type.field_names();
            for (index, field) in fields.iter().enumerate() {
                let step = names.get(index).map_or((index + 1).to_string(), ToString::to_string);
                let owner = owner.of_field(cx, julia_type, index);
                self.describe(cx, field, (&extend(step), &owner), handle);
            }
            return;
        }
        if let Some(element) = optional::element(known) {
            handle.optional.push(handle.leaves.len());
            handle.leaves.push((extend("is_set".into()), Form::Scalar(ElementType::Bool)));
            handle.leaves.push((path.into(), Form::Scalar(element)));
            let group = owner.is_mode().then(|| owner.group(Scalar::bool(false)));
            return handle.groups.extend([group.clone(), group]);
        }
        handle.has_optimiser |= owner.is_frozen_flag();
        handle.layer_norm_epsilons.extend(owner.is_layer_norm_epsilon().then(|| path.into()));
        if let &Kind::Constant(number) = known.kind() {
            let group = owner.group(number);
            if self.settings.contains(&group) {
                handle.leaves.push((path.into(), Form::Scalar(number.element)));
                handle.groups.push(Some(group));
            } else {
                handle.fixed.push((path.into(), number));
            }
        }
        let leaves = (handle.leaves.len()..).zip(known.leaf_ranks()).filter(|it| it.1.len() > 1);
        handle.nested.extend(leaves.map(|(position, ranks)| Nested { position, ranks }));
        for (index, ValueType { element, rank }) in known.leaf_types().into_iter().enumerate() {
            let name =
                if known.leaf_count() == 1 { path.into() } else { extend((index + 1).to_string()) };
            let form = rank.map_or(Form::Scalar(element), |rank| Form::Array { element, rank });
            handle.leaves.push((name, form));
            handle.groups.push(owner.is_frozen_flag().then(|| owner.group(Scalar::bool(false))));
        }
    }

    /// Begins a pass over the entries.
    pub fn start(&mut self, cx: &mut Inference) {
        for prototype in cx.output.prototypes.clone() {
            let julia_type = prototype.julia_type();
            let is_plain =
                julia_type.is_tuple() || julia_type.is_array() || julia_type.as_number().is_some();
            if matches!(prototype.kind(), Kind::Struct(..))
                && prototype.leaf_count() > 0
                && !is_plain
            {
                self.cover(cx, &prototype);
            }
        }
        // Of two names, the first is kept.
        self.aliases = cx.type_aliases().into_iter().rev().collect();
        (self.has_widened, self.names, self.records, self.handles) = Default::default();
    }

    /// `None` if the pass has to be repeated.
    pub fn finish(&mut self) -> Option<(Vec<Record>, Vec<Handle>)> {
        let records = self.records.drain(..).map(|(_, record)| record).collect();
        let handles = self.handles.drain(..).map(|(_, handle)| handle).collect();
        (!self.has_widened).then_some((records, handles))
    }

    pub fn layout(&self, julia_type: &Type) -> Option<&Abstract> {
        budget::spend(self.layouts.len() / 4);
        self.layouts.iter().find(|layout| layout.julia_type() == julia_type)
    }

    /// Makes `known` a handle's value, and gives that handle's layout.
    pub fn cover(&mut self, cx: &Inference, known: &Abstract) -> Abstract {
        let known = optional::widened(&portable(known));
        let Some(index) = self.layouts.iter().position(|it| it.julia_type() == known.julia_type())
        else {
            let layout = self.presume(cx, &known);
            self.folded.push(known);
            self.layouts.push(layout.clone());
            return layout;
        };
        let layout = optional::widened(&self.layouts[index].join(&known));
        // Beyond the first pass, the folded layouts cover every value but for its settings.
        if self.presumes || !self.has_settings() {
            let folded = optional::widened(&self.folded[index].join(&known));
            self.has_widened |= folded != self.folded[index];
            self.folded[index] = folded;
        }
        self.has_widened |= layout != self.layouts[index];
        self.layouts[index] = layout.clone();
        layout
    }

    fn presume(&mut self, cx: &Inference, known: &Abstract) -> Abstract {
        if !self.presumes {
            return known.clone();
        }
        unfold(cx, known, &Owner::default(), &mut |group| {
            let is_presumed = group.is_presumed();
            self.settings.extend(is_presumed.then_some(group));
            is_presumed
        })
    }

    fn unique_name(&mut self, julia_type: &Type, wanted: &str) -> String {
        let mut base = camel_case(self.aliases.get(julia_type).map_or(wanted, |name| name));
        if !base.starts_with(|c: char| c.is_ascii_alphabetic()) || base == "Self" {
            base.insert_str(0, "Julia");
        }

        std::iter::once(base.clone())
            .chain((2..).map(|n| format!("{base}{n}")))
            .find(|name| {
                budget::spend(budget::EXPRESSION);
                self.names.insert(name.clone())
            })
            .unwrap_or(base)
    }

    pub fn handle(&mut self, cx: &Inference, layout: &Abstract, wanted_name: &str) -> Form {
        let julia_type = layout.julia_type();
        Form::Handle(self.handles.iter().position(|(known, _)| known == julia_type).unwrap_or_else(
            || {
                let name = self.unique_name(julia_type, wanted_name);
                let mut handle =
                    Handle { name, julia_type: julia_type.to_string(), ..Handle::default() };
                let folded = self.folded.iter().find(|it| it.julia_type() == julia_type);
                self.describe(cx, folded.unwrap_or(layout), ("", &Owner::default()), &mut handle);
                self.handles.push((julia_type.clone(), handle));
                self.handles.len() - 1
            },
        ))
    }

    /// A named tuple is called `wanted_name`; a struct keeps its own name.
    pub fn record(
        &mut self,
        cx: &Inference,
        julia_type: &Type,
        fields: Vec<Form>,
        wanted_name: &str,
    ) -> Form {
        let fields: Vec<_> =
            julia_type.field_names().iter().map(ToString::to_string).zip(fields).collect();
        budget::spend(self.records.len() / 4);
        let existing = self
            .records
            .iter()
            .position(|(known, record)| known == julia_type && record.fields == fields);
        Form::Record(existing.unwrap_or_else(|| {
            let own =
                julia_type.definition().filter(|_| !julia_type.is_named_tuple()).map(|d| d.name);
            let name = self
                .unique_name(julia_type, &own.map_or(wanted_name.into(), |name| name.to_string()));
            let documentation = own.and_then(|name| cx.world.documentation.get(&name).cloned());
            self.records.push((
                julia_type.clone(),
                Record { name, julia_type: julia_type.to_string(), documentation, fields },
            ));
            self.records.len() - 1
        }))
    }

    /// The handles and the arrays of arrays among the leaves of these forms.
    pub fn find_handles<'a>(
        &self,
        forms: impl Iterator<Item = &'a Form>,
    ) -> (Vec<ReturnedHandle>, Vec<Nested>) {
        let (mut handles, mut nested) = (Vec::new(), Vec::new());
        let mut add = |start, handle: &Handle| {
            handles.push(ReturnedHandle { start, end: start + handle.leaves.len() });
            let moved = |it: &Nested| Nested { position: start + it.position, ..it.clone() };
            nested.extend(handle.nested.iter().map(moved));
        };
        forms.fold(0, |start, form| self.visit_handles(form, start, &mut add));
        (handles, nested)
    }

    /// The form's leaves begin at `start`, and this gives where they end.
    fn visit_handles(
        &self,
        form: &Form,
        start: usize,
        visit: &mut dyn FnMut(usize, &Handle),
    ) -> usize {
        let mut next = |start, part| self.visit_handles(part, start, visit);
        match form {
            Form::Nothing => start,
            Form::Tuple(parts) => parts.iter().fold(start, next),
            Form::Wide { .. } => start + 2,
            Form::Optional(payload) => next(start + 1, payload),
            Form::Record(index) => {
                self.records[*index].1.fields.iter().map(|field| &field.1).fold(start, next)
            }
            Form::Handle(index) => {
                let handle = &self.handles[*index].1;
                visit(start, handle);
                start + handle.leaves.len()
            }
            _ => start + 1,
        }
    }

    /// The scalars and arrays that a form flattens to.
    pub fn value_types(&self, form: &Form) -> Vec<ValueType> {
        let named = |parts: &[(String, Form)]| {
            parts.iter().flat_map(|(_, part)| self.value_types(part)).collect()
        };
        match form {
            Form::Nothing => Vec::new(),
            &Form::Scalar(element) => vec![ValueType { element, rank: None }],
            &Form::Array { element, rank } | &Form::HostArray { element, rank } => {
                vec![ValueType { element, rank: Some(rank) }]
            }
            Form::Text => vec![ValueType { element: ElementType::U8, rank: Some(1) }],
            Form::Character => vec![ValueType { element: ElementType::U32, rank: None }],
            &Form::Wide { is_signed } => {
                let high = if is_signed { ElementType::I64 } else { ElementType::U64 };
                [high, ElementType::U64].map(|element| ValueType { element, rank: None }).into()
            }
            Form::List(_) => vec![ValueType { element: ElementType::U64, rank: Some(1) }],
            Form::Tuple(parts) => parts.iter().flat_map(|part| self.value_types(part)).collect(),
            Form::Optional(payload) => {
                [self.value_types(&Form::Scalar(ElementType::Bool)), self.value_types(payload)]
                    .concat()
            }
            Form::Record(index) => named(&self.records[*index].1.fields),
            Form::Handle(index) => named(&self.handles[*index].1.leaves),
        }
    }
}
