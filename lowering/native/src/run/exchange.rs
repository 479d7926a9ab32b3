//! Copies values between the heap and the environment: arguments, results, streams and regions.

use julia_program::{
    ElementType, Format, HostCall, Nested, Nestings, Printable, Scalar, ValueType,
    write_formatted_bytes,
};

use super::{Attempt, Run};
use crate::code::{Class, RANDOM_STATE};
use crate::memory::{Array, Contents, nowhere};
use crate::{Call, Datum, Given, Outcome, RegionUse, Reply};

/// A value's type, and a word for each of its real parts.
type Placed = (ValueType, Vec<u64>);

#[derive(Clone, Copy)]
struct Printed {
    element: ElementType,
    word: u64,
}

impl Printable for Printed {
    fn scalar(self) -> Scalar {
        Scalar { element: self.element, bits: self.word }
    }

    fn sizes(self, rank: usize) -> Vec<usize> {
        // SAFETY: the format says that it is an array.
        unsafe { Array::at(self.word) }.sizes(rank)
    }

    fn at(self, _rank: usize, position: usize) -> Self {
        // SAFETY: likewise.
        Self { word: unsafe { Array::at(self.word) }.get(position), ..self }
    }

    fn append_to(self, text: &mut Vec<u8>) {
        // SAFETY: likewise.
        unsafe { Array::at(self.word) }.append_to(text);
    }
}

/// Keeps its room from one text to the next.
#[derive(Default)]
pub(super) struct Formatter {
    operands: Vec<Printed>,
    text: Vec<u8>,
}

impl Formatter {
    /// # Safety
    /// The words are what the formats take, and have numbers of these types.
    pub(super) unsafe fn format(
        &mut self,
        formats: &[Format],
        elements: &[ElementType],
        words: &[u64],
    ) -> &[u8] {
        self.operands.clear();
        self.operands
            .extend(elements.iter().zip(words).map(|(&element, &word)| Printed { element, word }));
        self.text.clear();
        write_formatted_bytes(&mut self.text, formats, &self.operands);
        &self.text
    }
}

/// # Safety
/// The words are those of values of these types.
unsafe fn place(types: &[ValueType], mut words: &[u64]) -> Vec<Placed> {
    let own = |&ty: &ValueType| {
        (ty, words.split_off(..ty.element.part_count()).unwrap_or_default().to_vec())
    };
    types.iter().map(own).collect()
}

/// The arrays of its parts, if it is an array.
fn arrays((ty, words): &Placed) -> impl Iterator<Item = Array> {
    // SAFETY: see `place`.
    words.iter().filter(|_| ty.rank.is_some()).map(|&word| unsafe { Array::at(word) })
}

fn export(value: &Placed) -> Datum<'static> {
    let (ValueType { element, rank }, real) = (value.0, value.0.element.real());
    let array = |array: Array| {
        let (size, mut bytes) = (array.sizes(rank.unwrap_or(0)), array.to_bytes(real.bytes()));
        // An undefined array of rank 0 has no element.
        bytes.resize(size.iter().product::<usize>() * real.bytes(), 0);
        Datum::new(real, Some(size), bytes)
    };
    let parts = match rank {
        Some(_) => arrays(value).map(array).collect(),
        None => value.1.iter().map(|&bits| Datum::scalar(real, bits.into())).collect(),
    };
    Datum::from_parts(element, parts)
}

fn storage(value: &Placed) -> Option<usize> {
    arrays(value).next().filter(|array| !array.is_undefined()).map(|array| array.header().storage)
}

/// The arrays among the values from this position on, each with its count of levels.
fn with_depths(values: &[Placed], offset: usize, nested: &[Nested]) -> Vec<(Array, usize)> {
    let depth = |at| Nested::at(nested, at).map_or(1, <[usize]>::len);
    let first = |(at, value)| Some((arrays(value).next()?, depth(at)));
    (offset..).zip(values).filter_map(first).collect()
}

/// Each value that shares its storage with an earlier one, and the first such one.
fn ties(values: &[Placed], offset: usize) -> Vec<(usize, usize)> {
    repeats((offset..).zip(values).filter_map(|(at, value)| Some((at, storage(value)?))))
}

/// The same for the cells at these addresses, whose contents are at these positions.
pub(super) fn shared_cells(positions: &[usize], addresses: &[u64]) -> Vec<(usize, usize)> {
    let cells = positions.iter().zip(addresses).map(|(&at, &address)| (at, address as usize));
    repeats(cells.filter(|it| ![0, nowhere()].contains(&it.1)))
}

/// Each position whose address has come before, and the first with that address.
fn repeats(addresses: impl Iterator<Item = (usize, usize)>) -> Vec<(usize, usize)> {
    let mut firsts = rustc_hash::FxHashMap::default();
    let pairs = addresses.map(|(at, address)| (at, *firsts.entry(address).or_insert(at)));
    pairs.filter(|(at, first)| at != first).collect()
}

impl Run<'_> {
    /// Like `export`, but gives an accelerator's copy if there is one, or with `sends`, a new one.
    fn hand_over(&mut self, value: &Placed, sends: bool) -> Attempt<Datum<'static>> {
        let ValueType { element, rank } = value.0;
        let Some(array) = arrays(value).next().filter(|it| self.code.leaves_arrays && it.len() > 0)
        else {
            return Ok(export(value));
        };
        if element.is_complex() {
            // The accelerator has its parts apart.
            arrays(value).try_for_each(|part| self.bring(part.header().storage))?;
            return Ok(export(value));
        }
        let size = array.sizes(rank.unwrap_or(0));
        match self.remote_copy(array, &size)? {
            Some(copy) => Ok(Datum::remote(element, size, copy)),
            None if sends => self.send(array, &export(value)),
            None => Ok(export(value)),
        }
    }

    fn import(&mut self, mut datum: Datum) -> Attempt<Placed> {
        if let Some(copy) = datum.remote.take_if(|_| datum.element.is_complex()) {
            datum.bytes = self.download(&copy)?.into();
        }
        let ty = ValueType { element: datum.element, rank: datum.size.as_ref().map(Vec::len) };
        let word = |part: Datum| {
            let Some(size) = &part.size else { return Ok(part.bits() as u64) };
            let array = self.new_array(Class::Scalar(part.element), size, Contents::Any)?;
            self.receive(array, &part)?;
            Ok(array.address())
        };
        Ok((ty, datum.into_parts().into_iter().map(word).collect::<Attempt<_>>()?))
    }

    /// The storage of `model` with the size of `datum`.
    fn import_as(&mut self, datum: Datum, model: &Placed) -> Attempt<Placed> {
        let Some(size) = &datum.size else { return self.import(datum) };
        let view = |array: Array| match array.is_undefined() || array.own_sizes() == *size {
            true => Ok(array.address()),
            false => Ok(self.reshape(array, size)?.address()),
        };
        let words = arrays(model).map(view).collect::<Attempt<_>>()?;
        Ok((ValueType { element: datum.element, rank: Some(size.len()) }, words))
    }

    pub(super) fn import_arguments(&mut self, call: Call) -> Attempt<Vec<Placed>> {
        let mut arguments = Vec::<Placed>::new();
        for (at, datum) in call.arguments.into_iter().enumerate() {
            let tied = call.ties.iter().find(|tie| tie.0 == at).map(|tie| &arguments[tie.1]);
            arguments.push(match (tied, Nested::at(&self.code.nestings.parameters, at)) {
                (Some(first), None) => self.import_as(datum, first)?,
                (Some(first), Some(_)) => first.clone(),
                (None, None) => self.import(datum)?,
                (None, Some(ranks)) => {
                    let ty = ValueType { element: datum.element, rank: Some(ranks.iter().sum()) };
                    (ty, vec![self.split(datum, ranks)?.address()])
                }
            });
        }
        Ok(arguments)
    }

    pub(super) fn export_outcome(
        &mut self,
        arguments: &[Placed],
        words: &[u64],
    ) -> Attempt<Outcome> {
        let code = self.code;
        // SAFETY: the first function gives the program's results.
        let results = unsafe { place(&code.results, words) };
        let handles = code.handles.iter();
        let ties = handles.flat_map(|it| ties(&results[it.start..it.end], it.start)).collect();
        // A write through one name of a tied array changes them all.
        let written: Vec<_> =
            code.mutated_parameters.iter().map(|&at| storage(&arguments[at])).collect();
        let Nestings { parameters: nested_arguments, results: nested_results } = &code.nestings;
        if nested_arguments.iter().any(|it| code.mutated_parameters.contains(&it.position)) {
            self.require_untied(with_depths(arguments, 0, nested_arguments))?;
        }
        for it in code.handles.iter().filter(|_| !nested_results.is_empty()) {
            self.require_untied(with_depths(&results[it.start..it.end], it.start, nested_results))?;
        }
        let mutated = arguments.iter().enumerate().filter(|(_, it)| written.contains(&storage(it)));
        let mutated = mutated.map(|(at, it)| Ok((at, self.export_leaf(it, nested_arguments, at)?)));
        let mutated = mutated.collect::<Attempt<_>>()?;
        let results = results.iter().enumerate().map(|(at, it)| {
            let is_defined = !arrays(it).any(Array::is_undefined);
            is_defined.then(|| self.export_leaf(it, nested_results, at)).transpose()
        });
        Ok(Outcome { ties, mutated, results: results.collect::<Attempt<_>>()? })
    }

    fn export_leaf(
        &mut self,
        leaf: &Placed,
        nested: &[Nested],
        position: usize,
    ) -> Attempt<Datum<'static>> {
        match Nested::at(nested, position).zip(arrays(leaf).next()) {
            Some((ranks, array)) => self.join(array, leaf.0.element, ranks),
            None => self.hand_over(leaf, false),
        }
    }

    /// # Safety
    /// `words` are the operands of the call, and have room for its results.
    pub(super) unsafe fn call_host(
        &mut self,
        call: &HostCall,
        elements: &[ElementType],
        words: &mut [u64],
    ) -> Attempt<()> {
        let (call, values) = match call {
            HostCall::Print(formats, sink) => {
                // SAFETY: see above.
                let text = unsafe { self.formatter.format(formats, elements, words) }.to_vec();
                let call = HostCall::Print(vec![Format::Bytes { is_escaped: false }], sink.clone());
                let size = Some(vec![text.len()]);
                let sent = vec![Datum::new(ElementType::U8, size, text)];
                return self.environment.stream(call, sent).map(drop).map_err(|it| self.halt(it));
            }
            // SAFETY: see above.
            HostCall::Infeed(types) | HostCall::Outfeed(types) => {
                (call.clone(), unsafe { place(types, words) })
            }
        };
        let is_infeed = matches!(call, HostCall::Infeed(_));
        let sent = values.iter().map(export).collect();
        let received = self.environment.stream(call, sent).map_err(|stop| self.halt(stop))?;
        if is_infeed {
            self.collect_if_due()?;
            let mut results = vec![received.is_some().into()];
            for datum in received.unwrap_or_else(|| values.iter().map(export).collect()) {
                results.extend(self.import(datum)?.1);
            }
            words[..results.len()].copy_from_slice(&results);
        }
        Ok(())
    }

    /// # Safety
    /// `words` are operands of these real types, and have room for three results.
    pub(super) unsafe fn ask(
        &mut self,
        service: &str,
        types: &[ValueType],
        words: &mut [u64],
    ) -> Attempt<()> {
        let text = |text: String| Ok(Reply { number: 0, bytes: text.into() });
        let answer = match (service, &self.caught) {
            ("run.allocated", _) => {
                Ok(Reply { number: self.heap.allocated() as i64, bytes: Vec::new() })
            }
            ("run.caught", Some(failure)) => text(failure.to_string()),
            ("run.caught_message", Some(failure)) => text(failure.message.clone()),
            _ => {
                let given = |(&ValueType { element, rank }, &bits)| match rank {
                    // SAFETY: see above, and no service touches the heap.
                    Some(_) => Given::Bytes(unsafe { Array::at(bits).bytes(element.bytes()) }),
                    None => Given::Number(Scalar { element, bits }),
                };
                let arguments: Vec<_> = types.iter().zip(&*words).map(given).collect();
                self.environment.ask(service, &arguments).map_err(|stop| self.halt(stop))?
            }
        };
        let is_done = answer.is_ok();
        let reply = answer.unwrap_or_else(|reason| Reply { number: 0, bytes: reason.into() });
        let bytes = self.new_bytes(&reply.bytes)?;
        words[..3].copy_from_slice(&[is_done.into(), reply.number as u64, bytes]);
        Ok(())
    }

    /// # Safety
    /// `words` are the arguments of the region, and have room for its results.
    pub(super) unsafe fn call_region(
        &mut self,
        region: RegionUse,
        parameters: &[ValueType],
        types: &[ValueType],
        words: &mut [u64],
    ) -> Attempt<()> {
        // SAFETY: see above.
        let arguments = unsafe { place(parameters, words) };
        let given = arguments.iter().map(|it| self.hand_over(it, true)).collect::<Attempt<_>>()?;
        let call = Call { arguments: given, ties: ties(&arguments, 0) };
        self.environment.set_random_state(self.globals[RANDOM_STATE][0]);
        let outcome = self.environment.run_region(region, call);
        self.globals[RANDOM_STATE][0] = self.environment.random_state();
        let Outcome { mut results, ties, mutated } = outcome.map_err(|stop| self.halt(stop))?;
        for (at, datum) in mutated {
            arrays(&arguments[at]).try_for_each(|array| self.receive(array, &datum))?;
        }
        let (sources, mut values) = (results.split_off(types.len()), Vec::<Placed>::new());
        for (at, (result, source)) in results.into_iter().zip(sources).enumerate() {
            let argument = source.and_then(|source| arguments.get(source.bits() as usize));
            let model = argument.or(ties.iter().find(|tie| tie.0 == at).map(|tie| &values[tie.1]));
            let value = match (result, model) {
                (Some(datum), Some(model)) => self.import_as(datum, model)?,
                (Some(datum), None) => self.import(datum)?,
                (None, _) if types[at].rank.is_some() => (types[at], vec![nowhere() as u64]),
                (None, _) => (types[at], vec![0]),
            };
            values.push(value);
        }
        words.iter_mut().zip(values).for_each(|(word, value)| *word = value.1[0]);
        Ok(())
    }
}
