//! The Rust ends of a program's infeed, outfeed and printing.

use std::convert::Infallible;
use std::fmt::{self, Display};
use std::io::{Write, stderr, stdout};

use julia_lowering::{HostSite, TensorType};
use julia_native::Datum;
use julia_program::{Failure, Format, HostCall, Sink, Tensor, ValueType, write_formatted_bytes};

use super::batch::{FromBatch, IntoBatch, Part};
use super::logging;
use crate::Error;
use crate::threads::catch_panic;

/// The bytes of each tensor that is not empty.
pub(super) type Tensors = Vec<Vec<u8>>;

/// The name of an exception, and its message.
type Refusal = (&'static str, String);

type Infeed<'a> = dyn FnMut() -> Result<Option<Vec<Part>>, Refusal> + 'a;
type Outfeed<'a> = dyn FnMut(Vec<Part>) -> Result<(), Refusal> + 'a;

// It is unset while it is borrowed, so a call that a callback makes has no streams.
scoped_tls_hkt::scoped_thread_local!(static mut CURRENT: for<'a> &'a mut (dyn Answer + 'a));

/// The infeed, outfeed and printed output of the calls inside [`run`](Self::run).
///
/// ```
/// use julia_xla::{Streams, julia, ndarray::array};
///
/// julia! {
///     using XLA
///
///     function running_total(length::Int)
///         total = 0.0
///         for batch in eachbatch(zeros(length))
///             total += sum(batch)
///             outfeed(total)
///         end
///         total
///     end
/// }
///
/// let mut totals = Vec::new();
/// let total = Streams::new()
///     .infeed([array![1., 2.], array![3., 4.]])
///     .outfeed(|total: f64| totals.push(total))
///     .run(|| running_total(2))?;
/// assert_eq!((total, totals), (10., vec![3., 10.]));
/// # Ok::<(), julia_xla::Error>(())
/// ```
///
/// The iterator and the callback run on the calling thread, and the program waits for them. If
/// one panics, the call ends with [`ErrorKind::StreamError`](crate::ErrorKind::StreamError).
#[derive(Default)]
#[must_use = "streams are connected only inside `run`"]
pub struct Streams<'a> {
    infeed: Option<Box<Infeed<'a>>>,
    batches_taken: u64,
    outfeed: Option<Box<Outfeed<'a>>>,
    output: Option<Box<dyn Write + 'a>>,
}

impl<'a> Streams<'a> {
    /// No infeed and no outfeed, and printing to the standard output.
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives `infeed` and `eachbatch` their batches, one as each is asked for. The receiver of a
    /// channel will do, and ends when the channel is closed.
    pub fn infeed(self, batches: impl IntoIterator<Item: IntoBatch, IntoIter: 'a>) -> Self {
        let mut batches = batches.into_iter().fuse();
        let next = move || {
            let (mut parts, Some(batch)) = (Vec::new(), batches.next()) else { return Ok(None) };
            batch.append_to(&mut parts).map_err(|cause| failed("the infeed", cause))?;
            Ok(Some(parts))
        };
        Self { infeed: Some(Box::new(next)), batches_taken: 0, ..self }
    }

    /// Calls `receive` with what each `outfeed` sends.
    pub fn outfeed<T: FromBatch>(self, mut receive: impl FnMut(T) + 'a) -> Self {
        self.try_outfeed(move |values| {
            receive(values);
            Ok::<(), Infallible>(())
        })
    }

    /// Like [`outfeed`](Self::outfeed), but an `Err` ends the call, as when sending to a channel
    /// that is closed.
    pub fn try_outfeed<T: FromBatch, E: Display>(
        self,
        mut receive: impl FnMut(T) -> Result<(), E> + 'a,
    ) -> Self {
        let convert = move |parts: Vec<Part>| {
            let sent = type_names(&parts);
            let mut parts = parts.into_iter();
            let Some(values) = T::take_from(&mut parts).filter(|_| parts.len() == 0) else {
                let (sent, taken) = (tuple(&sent), tuple(&T::type_names()));
                return Err((
                    "TypeError",
                    format!("`outfeed` sends {sent}, but Rust takes {taken}"),
                ));
            };
            receive(values).map_err(|cause| failed("the outfeed", cause))
        };
        Self { outfeed: Some(Box::new(convert)), ..self }
    }

    /// Sends what `print`, `println` and `@show` write to `output`.
    pub fn print_to(self, output: impl Write + 'a) -> Self {
        Self { output: Some(Box::new(output)), ..self }
    }

    /// Connects the streams to each call that `calls` makes on this thread, in place of those of
    /// an enclosing `run`. One call takes up the infeed where the last left it.
    pub fn run<T>(&mut self, calls: impl FnOnce() -> T) -> T {
        CURRENT.set(self, calls)
    }

    fn receive(&mut self, types: &[ValueType], site: &HostSite) -> Result<Tensors, Refusal> {
        let infeed = self.infeed.as_mut().ok_or_else(|| missing("infeed"))?;
        let Some(parts) = catching("the infeed", infeed)? else { return Ok(Tensors::new()) };
        self.batches_taken += 1;
        let (number, expected) = (self.batches_taken, parts_of(types, &site.types, Tensors::new()));
        let differs = |what, describe: fn(&[Part]) -> Vec<String>| {
            let (given, expected) = (describe(&parts), describe(&expected));
            let (is_same, [given, expected]) =
                (given == expected, [tuple(&given), tuple(&expected)]);
            (!is_same).then(|| {
                format!("batch {number} of the infeed has the {what} {given}, not {expected}")
            })
        };
        if let Some(message) = differs("type", type_names) {
            return Err(("TypeError", message));
        }
        if let Some(message) = differs("size", sizes) {
            return Err(("DimensionMismatch", message));
        }
        let filled = parts.into_iter().map(|part| part.bytes).filter(|bytes| !bytes.is_empty());
        Ok([vec![true.into()]].into_iter().chain(filled).collect())
    }

    fn print(&mut self, text: &[u8]) -> Result<(), Refusal> {
        catching("printing", || {
            let written = match (&mut self.output, str::from_utf8(text)) {
                (Some(output), _) => output.write_all(text),
                // The macro, since a test harness captures only that.
                (None, Ok(text)) => {
                    print!("{text}");
                    stdout().flush()
                }
                (None, Err(_)) => stdout().write_all(text).and_then(|()| stdout().flush()),
            };
            written.map_err(|cause| failed("printing", cause))
        })
    }
}

fn formatted(formats: &[Format], site: &HostSite, sent: Tensors) -> Vec<u8> {
    let mut bytes = Vec::from_iter(with_empty(&site.types, sent));
    if formats == [Format::Bytes { is_escaped: false }] {
        return bytes.remove(0);
    }
    let tensors: Vec<_> = (site.types.iter().zip(&bytes))
        .map(|(ty, bytes)| Tensor { element: ty.element, dims: &ty.dims, bytes })
        .collect();
    let mut bytes = Vec::new();
    write_formatted_bytes(&mut bytes, formats, &tensors);
    bytes
}

impl fmt::Debug for Streams<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Streams")
            .field("batches_taken", &self.batches_taken)
            .finish_non_exhaustive()
    }
}

/// [`Streams`], whatever they borrow.
pub(super) trait Answer {
    /// The tensors that the program receives. Any that are missing are zeros.
    fn answer(&mut self, site: &HostSite, sent: Tensors) -> Result<Tensors, Error>;

    fn flush(&mut self);
}

impl Answer for Streams<'_> {
    fn flush(&mut self) {
        // The process is ending, so nobody could be told of a failure.
        let _ = self.output.as_mut().map(Write::flush);
    }

    fn answer(&mut self, site: &HostSite, sent: Tensors) -> Result<Tensors, Error> {
        let answer = match &site.call {
            HostCall::Infeed(types) => self.receive(types, site),
            HostCall::Print(formats, sink) => {
                let text = formatted(formats, site, sent);
                let printed = match sink {
                    Sink::Log(record) => catching("logging", || {
                        logging::log(record, &String::from_utf8_lossy(&text));
                        Ok(())
                    }),
                    Sink::Errors => catching("printing", || {
                        let Ok(text) = str::from_utf8(&text) else {
                            return stderr().write_all(&text).map_err(|it| failed("printing", it));
                        };
                        eprint!("{text}");
                        Ok(())
                    }),
                    Sink::Output => self.print(&text),
                };
                printed.map(|()| Tensors::new())
            }
            HostCall::Outfeed(types) => match &mut self.outfeed {
                Some(outfeed) => {
                    let parts = parts_of(types, &site.types, sent);
                    catching("the outfeed", || outfeed(parts)).map(|()| Tensors::new())
                }
                None => Err(missing("outfeed")),
            },
        };
        answer.map_err(|(exception, message)| {
            Error::from_failure(Failure::thrown(exception, message, site.trace.clone()))
        })
    }
}

pub(super) fn answer(site: &HostSite, sent: Tensors) -> Result<Tensors, Error> {
    match CURRENT.is_set() {
        true => CURRENT.with(|streams| streams.answer(site, sent)),
        false => Streams::new().answer(site, sent),
    }
}

pub(super) fn flush_output() {
    if CURRENT.is_set() {
        CURRENT.with(|streams| streams.flush());
    }
}

/// For an infeed, `values` have the sizes to expect, and `None` comes back once it has ended.
pub(crate) fn answer_host_code(
    call: HostCall,
    mut values: Vec<Datum<'static>>,
) -> Result<Option<Vec<Datum<'static>>>, Error> {
    let tensor_type = |datum: &Datum| TensorType {
        element: datum.element,
        dims: datum.size.iter().flatten().rev().copied().collect(),
    };
    let site =
        HostSite { call, types: values.iter().map(tensor_type).collect(), trace: Vec::new() };
    let sent = values.iter_mut().map(|datum| std::mem::take(&mut datum.bytes).into_owned());
    let mut received = answer(&site, sent.filter(|bytes| !bytes.is_empty()).collect())?;
    if received.is_empty() {
        return Ok(None);
    }
    let filled = values.into_iter().zip(with_empty(&site.types, received.split_off(1)));
    Ok(Some(filled.map(|(datum, bytes)| Datum { bytes: bytes.into(), ..datum }).collect()))
}

/// The bytes for each type, of which the empty ones were not sent.
fn with_empty(types: &[TensorType], sent: Tensors) -> impl Iterator<Item = Vec<u8>> {
    let mut sent = sent.into_iter();
    types.iter().map(move |ty| match ty.dims.contains(&0) {
        true => Vec::new(),
        false => sent.next().unwrap_or_default(),
    })
}

fn parts_of(values: &[ValueType], types: &[TensorType], sent: Tensors) -> Vec<Part> {
    let part = |((value, ty), bytes): ((&ValueType, &TensorType), _)| {
        let size = value.rank.map(|_| ty.dims.iter().rev().copied().collect());
        Part { element: ty.element, size, bytes }
    };
    values.iter().zip(types).zip(with_empty(types, sent)).map(part).collect()
}

fn type_names(parts: &[Part]) -> Vec<String> {
    parts.iter().map(Part::type_name).collect()
}

fn sizes(parts: &[Part]) -> Vec<String> {
    let size = |part: &Part| match part.size.as_deref().unwrap_or_default() {
        [length] => format!("({length},)"),
        size => tuple(&size.iter().map(usize::to_string).collect::<Vec<_>>()),
    };
    parts.iter().map(size).collect()
}

/// A single item stands by itself.
fn tuple(items: &[String]) -> String {
    match items {
        [only] => only.clone(),
        _ => format!("({})", items.join(", ")),
    }
}

fn missing(stream: &str) -> Refusal {
    ("StreamError", format!("this call has no {stream}; make it inside `Streams::run`, with one"))
}

fn failed(what: &str, cause: impl Display) -> Refusal {
    ("StreamError", format!("{what} failed: {cause}"))
}

fn catching<T>(what: &str, work: impl FnOnce() -> Result<T, Refusal>) -> Result<T, Refusal> {
    catch_panic(work)
        .unwrap_or_else(|cause| Err(("StreamError", format!("{what} panicked: {cause}"))))
}
