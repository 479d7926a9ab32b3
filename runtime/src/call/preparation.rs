//! Work that depends on one argument alone, and is kept for as long as that array lives.
//!
//! A device array never changes: a write gives it a new buffer, which has nothing kept yet.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError, Weak};

use crate::Error;
use crate::backend::{Argument, Backend, Buffer, Executable};
use crate::waiting::Gate;

/// By their text, so that all layers, entries and batch sizes share executables and their results.
static EXECUTABLES: Mutex<BTreeMap<String, Weak<Executable>>> = Mutex::new(BTreeMap::new());

pub(super) struct Preparation {
    pub parameter: usize,
    executable: Arc<Executable>,
}

/// What each preparation has made of one buffer.
#[derive(Default)]
pub(crate) struct Prepared(Mutex<Vec<(Arc<Executable>, Arc<Outcome>)>>);

#[derive(Default)]
struct Outcome {
    result: OnceLock<Arc<Buffer>>,
    computing: Gate,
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
        let julia_lowering::Preparation { parameter, stablehlo, argument, result } = preparation;
        let mut executables = EXECUTABLES.lock().unwrap_or_else(PoisonError::into_inner);
        executables.retain(|_, executable| executable.strong_count() > 0);
        let executable = match executables.get(&stablehlo).and_then(Weak::upgrade) {
            Some(executable) => executable,
            None => Arc::new(backend.compile(&stablehlo, vec![argument], vec![result])?),
        };
        executables.insert(stablehlo, Arc::downgrade(&executable));
        Ok(Self { parameter, executable })
    }

    pub(super) fn apply(&self, source: &Buffer) -> Result<Arc<Buffer>, Error> {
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
