//! Making a client whose XLA gives Julia's answers.
//!
//! The crate passes no options to the compiler. XLA has them only from `XLA_FLAGS`, which it reads
//! once, at its first use in the process. So they are set while the client is made, and a small
//! program then shows whether they took effect.

use std::env;
use std::sync::OnceLock;

use xla::{HloModuleProto, PjRtClient, XlaComputation};

use super::{cannot, from_crate};
use crate::backend::options;
use crate::config::{DEVICE_VARIABLE, Settings};
use crate::pjrt::{self, InFlight};
use crate::threads::on_large_stack;
use crate::{Device, Error, plugin};

/// Gives `Inf` and three `NaN`s for 1000, `NaN` and numbers with a `NaN` among them, unless XLA
/// simplifies, has its fast `max`, or hands reductions to a library.
const PROBE: &str = "HloModule probe
larger {
  a = f32[] parameter(0)
  b = f32[] parameter(1)
  ROOT c = f32[] maximum(a, b)
}
ENTRY main {
  large = f32[] parameter(0)
  missing = f32[] parameter(1)
  many = f32[100000] parameter(2)
  overflow = f32[] exponential(large)
  infinite = f32[] log(overflow)
  left = f32[] maximum(large, missing)
  right = f32[] maximum(missing, large)
  least = f32[] constant(-inf)
  most = f32[] reduce(many, least), dimensions={0}, to_apply=larger
  ROOT results = (f32[], f32[], f32[], f32[]) tuple(infinite, left, right, most)
}";

/// The client of this process. It is set only under the lock of the pending settings.
static CHOSEN: OnceLock<PjRtClient> = OnceLock::new();

pub(crate) struct Client(pub(super) &'static PjRtClient);

impl Client {
    /// `None` if the settings ask for a plugin.
    pub(crate) fn start(settings: &Settings) -> Result<Option<Self>, Error> {
        if CHOSEN.get().is_none() && settings.xla_crate {
            // Naming the crate's other clients would not link against a library for the CPU.
            if settings.device != Device::Cpu {
                return Err(Error::plugin(format!(
                    "the `xla` crate's default client is for the CPU; \
                     give one for `{}` to `julia_xla::xla_crate::start`",
                    settings.device
                )));
            }
            Self::choose(settings, PjRtClient::cpu)?;
        }
        let Some(client) = CHOSEN.get() else { return Ok(None) };
        check_platform(client, settings.device)?;
        Ok(Some(Self(client)))
    }

    pub(crate) fn chosen() -> Option<&'static PjRtClient> {
        CHOSEN.get()
    }

    /// Makes the client that `start` then takes.
    pub(crate) fn choose(
        settings: &Settings,
        make: impl FnOnce() -> xla::Result<PjRtClient>,
    ) -> Result<(), Error> {
        if settings.serving.executable_dir.is_some() && settings.serving.disk_cache_mib > 0 {
            return Err(cannot("keep executables in the folder that is named for them"));
        }
        pjrt::keep_subnormals_in_linked_xla();
        let ours = our_flags(settings.device);
        let flags = format!("{} {ours}", user_flags());
        let client = pjrt::with_variables(&[("XLA_FLAGS", &flags)], || {
            let _work = InFlight::begin();
            let client = make().map_err(|cause| {
                let cause = from_crate(cause);
                Error::plugin(format!("cannot make the `xla` crate's client: {}", cause.message()))
            })?;
            check_platform(&client, settings.device)?;
            if settings.device == Device::Cpu && !on_large_stack(|| follows_ieee(&client))? {
                return Err(Error::plugin(format!(
                    "this XLA would change Julia's answers, since it was used before its options \
                     could be set.\nCall `julia_xla::xla_crate::start` before anything else of the \
                     `xla` crate, or run with XLA_FLAGS=\"{ours}\"."
                )));
            }
            Ok(client)
        });
        pjrt::guard_exit();
        let client = client?;
        CHOSEN.get_or_init(|| client);
        Ok(())
    }
}

fn our_flags(device: Device) -> String {
    let flags = options::required(device).iter().map(|(name, value)| format!("--{name}={value} "));
    (flags.collect::<String>() + options::startup_flags(device)).trim_end().to_owned()
}

/// XLA takes a value that does not start with a flag for the name of a file of flags.
fn user_flags() -> String {
    let flags = env::var_os("XLA_FLAGS").unwrap_or_default().to_string_lossy().trim().to_owned();
    if flags.is_empty() || flags.starts_with("--") {
        return flags;
    }
    plugin::report(format_args!("ignoring `{flags}` in XLA_FLAGS: it is not a list of flags"));
    String::new()
}

fn check_platform(client: &PjRtClient, device: Device) -> Result<(), Error> {
    match client.platform_name() {
        name if name.eq_ignore_ascii_case(device.name()) => Ok(()),
        name => Err(Error::plugin(format!(
            "the `xla` crate's client is for `{name}`, and the device ({DEVICE_VARIABLE}) is `{device}`"
        ))),
    }
}

fn follows_ieee(client: &PjRtClient) -> Result<bool, Error> {
    let run = || {
        let module = HloModuleProto::parse_and_return_unverified_module(PROBE.as_bytes())?;
        let probe = client.compile(&XlaComputation::from_proto(&module))?;
        let upload = |value: f32| client.buffer_from_host_buffer(&[value], &[], None);
        let mut many = vec![1f32; 100_000];
        many[50_000] = f32::NAN;
        let many = client.buffer_from_host_buffer(&many, &[many.len()], None)?;
        let results = probe.execute_b(&[upload(1000.)?, upload(f32::NAN)?, many])?;
        let read = |buffer: &xla::PjRtBuffer| buffer.to_literal_sync()?.get_first_element::<f32>();
        results.iter().flatten().map(read).collect::<xla::Result<Vec<_>>>()
    };
    let results = run().map_err(from_crate)?;
    Ok(matches!(&results[..], [f32::INFINITY, maxima @ ..] if maxima.iter().all(|it| it.is_nan())))
}
