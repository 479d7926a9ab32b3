//! Work that depends on one argument alone, and is kept for as long as that array lives.
//!
//! A device array never changes: a write gives it a new buffer, which has nothing kept yet.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock, PoisonError, Weak};

use julia_program::ElementType;

use crate::Error;
use crate::backend::{Argument, Backend, Buffer, Executable};
use crate::waiting::Gate;

/// By their text, so that all layers, entries and batch sizes share executables and their results.
static EXECUTABLES: Mutex<BTreeMap<String, Weak<Executable>>> = Mutex::new(BTreeMap::new());

static OPTIONAL_BYTES: AtomicUsize = AtomicUsize::new(0);

pub(super) struct Preparation {
    pub parameter: usize,
    executable: Arc<Executable>,
    /// If it is optional, the words that say no and yes.
    answers: Option<[Buffer; 2]>,
}

/// What each preparation has made of one buffer.
#[derive(Default)]
pub(crate) struct Prepared(Mutex<Vec<(Arc<Executable>, Arc<Outcome>)>>);

#[derive(Default)]
struct Outcome {
    result: OnceLock<Arc<Buffer>>,
    computing: Gate,
    /// Optional work waits for a second call, since many arrays see only one.
    is_known: AtomicBool,
    allowance: OnceLock<Allowance>,
}

/// Some of the [bytes for optional results](julia_lowering::Preparation::MOST_OPTIONAL_BYTES).
struct Allowance(usize);

impl Allowance {
    fn of(bytes: usize) -> Option<Self> {
        let most = julia_lowering::Preparation::MOST_OPTIONAL_BYTES;
        let with_these = |taken: usize| Some(taken + bytes).filter(|&all| all <= most);
        OPTIONAL_BYTES.try_update(Relaxed, Relaxed, with_these).ok().map(|_| Self(bytes))
    }
}

impl Drop for Allowance {
    fn drop(&mut self) {
        OPTIONAL_BYTES.fetch_sub(self.0, Relaxed);
    }
}

impl Prepared {
    fn by(&self, executable: &Arc<Executable>) -> Arc<Outcome> {
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        match kept.iter().find(|it| Arc::ptr_eq(&it.0, executable)) {
            Some((_, outcome)) => Arc::clone(outcome),
            None => Arc::clone(&kept.push_mut((Arc::clone(executable), Arc::default())).1),
        }
    }
}

impl Preparation {
    pub(super) fn compile(
        backend: &Backend,
        preparation: julia_lowering::Preparation,
    ) -> Result<Self, Error> {
        let julia_lowering::Preparation { parameter, stablehlo, argument, result, is_optional } =
            preparation;
        let word = |bits| backend.upload_scalar(ElementType::I64, bits);
        let answers = if is_optional { Some([word(0)?, word(1)?]) } else { None };
        let mut executables = EXECUTABLES.lock().unwrap_or_else(PoisonError::into_inner);
        executables.retain(|_, executable| executable.strong_count() > 0);
        let executable = match executables.get(&stablehlo).and_then(Weak::upgrade) {
            Some(executable) => executable,
            None => Arc::new(backend.compile(&stablehlo, vec![argument], vec![result])?),
        };
        executables.insert(stablehlo, Arc::downgrade(&executable));
        Ok(Self { parameter, executable, answers })
    }

    /// `None` if it is optional, and left out this time.
    pub(super) fn apply(&self, source: &Buffer) -> Result<Option<Arc<Buffer>>, Error> {
        if self.answers.is_none() {
            return self.result(source).map(Some);
        }
        // The call may still have room if the copy has none.
        Ok(self.is_worth_it(source).then(|| self.result(source).ok()).flatten())
    }

    /// For [`julia_lowering::Input::IsPrepared`].
    pub(super) fn answer(&self, is_prepared: bool) -> Result<&Buffer, Error> {
        let answers = self
            .answers
            .as_ref()
            .ok_or_else(|| Error::internal("a preparation is not optional"))?;
        Ok(&answers[usize::from(is_prepared)])
    }

    fn is_worth_it(&self, source: &Buffer) -> bool {
        let Buffer::Plugin(_, prepared) = source else { return false };
        let (outcome, ty) = (prepared.by(&self.executable), source.tensor_type());
        if outcome.is_known.swap(true, Relaxed)
            && outcome.allowance.get().is_none()
            && let Some(allowance) =
                Allowance::of(ty.dims.iter().product::<usize>() * ty.element.bytes())
        {
            let _ = outcome.allowance.set(allowance);
        }
        outcome.allowance.get().is_some()
    }

    fn result(&self, source: &Buffer) -> Result<Arc<Buffer>, Error> {
        let run = || {
            let _span = tracing::debug_span!("prepare").entered();
            let result = self.executable.run_donating(&[Argument::Borrowed(source)])?.pop();
            result.map(Arc::new).ok_or_else(|| Error::internal("a preparation gave nothing"))
        };
        let Buffer::Plugin(_, prepared) = source else { return run() };
        let outcome = prepared.by(&self.executable);
        if outcome.result.get().is_none() {
            let _only_one = outcome.computing.enter()?;
            if outcome.result.get().is_none() {
                let _ = outcome.result.set(run()?);
            }
        }
        Ok(Arc::clone(outcome.result.wait()))
    }
}
