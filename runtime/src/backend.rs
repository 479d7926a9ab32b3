//! The small, safe interface to the device: compile, upload, run, read.
//!
//! Dimensions are in XLA's row-major order here. Only `upload` and `download` deal with arrays
//! as Julia indexes them, which is with the dimensions reversed.

mod autotuning;
mod buffer;
pub(crate) mod disk;
mod dump;
mod executable;
mod lanes;
mod mesh;
mod options;
mod protobuf;
mod reuse;
mod startup;
#[cfg(test)]
mod tests;
mod topology;
mod turns;
pub(crate) mod xla_crate;

use std::env;
use std::path::PathBuf;
use std::sync::OnceLock;

use julia_lowering::{Module, TensorType};
use julia_program::ElementType;
use ndarray::{Array, Dimension};

use crate::cluster::World;
use crate::config::{self, Settings};
use crate::threads::on_large_stack;
use crate::{Device, Element, Error, ErrorKind, Pass, host, memory, pjrt, plugin};
use disk::DiskCache;
use options::Options;
use reuse::Policy;

pub(crate) use buffer::Buffer;
pub(crate) use dump::HloText;
pub(crate) use executable::Executable;
pub(crate) use pjrt::{TensorTypeExt, View};
pub(crate) use reuse::{is_warming_up, warming_up};
pub use topology::{Precompiled, Topology};

pub(crate) type Argument<'a> = pjrt::Argument<'a, Buffer>;

/// The first generation of GPUs on which cuDNN has its kernel for attention.
const ATTENTION_CAPABILITY: u32 = 8;

/// The device of this process.
pub(crate) struct Backend {
    client: Client,
    device: Device,
    options: Options,
    lowering: julia_lowering::Options,
    dumps: bool,
    policy: Policy,
    cuda_plugin: PathBuf,
}

enum Client {
    Plugin(&'static pjrt::Client),
    Crate(xla_crate::Client),
}

static GLOBAL: OnceLock<Backend> = OnceLock::new();

impl Backend {
    /// The kind of device, which this does not start.
    pub(crate) fn chosen_device() -> Result<Device, Error> {
        GLOBAL.get().map_or_else(config::applied_device, |backend| Ok(backend.device))
    }

    pub(crate) fn has_started_on(device: Device) -> bool {
        GLOBAL.get().is_some_and(|backend| backend.device == device)
    }

    /// Starts the device on first use. After a failure, the next call tries again.
    pub(crate) fn global() -> Result<&'static Self, Error> {
        if let Some(backend) = GLOBAL.get() {
            return Ok(backend);
        }
        let mut pending = config::pending();
        if let Some(config) = pending.as_ref() {
            let backend = Self::start(&config.resolve(|name| env::var_os(name))?)?;
            GLOBAL.get_or_init(|| backend);
            *pending = None;
        }
        Ok(GLOBAL.wait())
    }

    fn start(settings: &Settings) -> Result<Self, Error> {
        if let Some(client) = xla_crate::Client::start(settings)? {
            // The HLO text that the crate gets has only one function.
            let lowering = settings.lowering().without(Pass::NativeLoops);
            return Ok(Self { lowering, ..Self::new(Client::Crate(client), settings) });
        }
        let device = settings.device;
        let file = plugin::locate(settings)?;
        startup::with_flags(settings, |user_flags| {
            let client = on_large_stack(|| plugin::load(&file, settings))?;
            let client = &*Box::leak(Box::new(client));
            if device == Device::Cpu && !settings.disabled.contains(Pass::MemoryReuse) {
                client.reuse_blocks();
            }
            let mut backend = Self::new(Client::Plugin(client), settings);
            backend.lowering.routines =
                (device == Device::Cpu).then(|| client.handle_routines()).flatten();
            backend.lowering.has_lapack = device == Device::Cpu && client.handle_lapack();
            if device == Device::Cuda {
                let capability = client.device_attribute("compute_capability")?;
                let major = capability.and_then(|it| it.split('.').next()?.parse::<u32>().ok());
                backend.lowering.has_attention_kernel = major >= Some(ATTENTION_CAPABILITY);
                backend.cuda_plugin.clone_from(&file);
            }
            backend.policy.disk = DiskCache::open(settings, client, &file);
            backend.options = startup::adopt_flags(device, user_flags, |text, options| {
                backend.compile_with(text, options).map(drop)
            });
            Ok(backend)
        })
    }

    fn new(client: Client, settings: &Settings) -> Self {
        Self {
            client,
            device: settings.device,
            options: Options::for_device(settings.device),
            lowering: settings.lowering(),
            dumps: settings.dump,
            policy: Policy::new(settings),
            cuda_plugin: PathBuf::new(),
        }
    }

    /// For `what` only a plugin can do, as in "use several devices".
    pub(crate) fn plugin(&self, what: &str) -> Result<&'static pjrt::Client, Error> {
        match self.client {
            Client::Plugin(client) => Ok(client),
            Client::Crate(_) => Err(xla_crate::cannot(what)),
        }
    }

    /// Comes before XLA sees a module, be it only to show its HLO.
    pub(crate) fn accept_host_calls(&self, module: &Module) -> Result<(), Error> {
        if !module.calls_host() {
            return Ok(());
        }
        let client = self.plugin("print, stream, or run a loop under limits")?;
        Ok(client.handle_host_calls(host::handle)?)
    }

    /// Lasts for a run of the module.
    pub(crate) fn expect_streams(
        &self,
        module: &Module,
    ) -> Result<Option<autotuning::Streaming>, Error> {
        let may_wait = self.device == Device::Cuda && !module.host_sites.is_empty();
        may_wait.then(autotuning::Streaming::begin).transpose()
    }

    pub(crate) fn accept_process_sums(&self) -> Result<(), Error> {
        let client = self.plugin("sum over processes")?;
        let nccl = plugin::nccl_beside(&self.cuda_plugin)?;
        Ok(client.handle_process_sums(World::add, nccl.as_os_str())?)
    }

    /// How modules are built for this device.
    pub(crate) fn lowering(&self) -> &julia_lowering::Options {
        &self.lowering
    }

    /// Whether the user asked to see everything that is compiled.
    pub(crate) fn dumps(&self) -> bool {
        self.dumps
    }

    /// Copies an array to the device, where a Julia array of size (m, n) has the dimensions [n, m].
    pub(crate) fn upload<'a>(&self, array: impl Into<View<'a>>) -> Result<Buffer, Error> {
        self.upload_in_order(array.into().with_axes_reversed())
    }

    /// The buffer gets the view's own dimensions.
    pub(crate) fn upload_in_order(&self, view: View) -> Result<Buffer, Error> {
        let bytes = view.tensor_type().byte_size()? as u64;
        let _span = tracing::debug_span!("upload", bytes).entered();
        self.check_upload(view.tensor_type().element, bytes)?;
        match &self.client {
            Client::Plugin(client) => Ok(lanes::likely_client(client).upload(view)?.into()),
            Client::Crate(client) => client.upload(&view).map(Buffer::Crate),
        }
    }

    /// A copy with other dimensions. The first corners agree, and anything beyond is zero.
    pub(crate) fn resized(&self, buffer: &Buffer, to: &TensorType) -> Result<Buffer, Error> {
        let bytes = buffer.bytes()?;
        let mut view = View::row_major(buffer.tensor_type().clone(), &bytes)?;
        for (axis, &size) in to.dims.iter().enumerate() {
            view.narrow(axis, 0..size.min(view.tensor_type().dims[axis]));
        }
        if view.tensor_type() == to && view.as_bytes().is_some() {
            return self.upload_in_order(view);
        }
        self.upload_in_order(View::row_major(to.clone(), &view.padded_to(to)?)?)
    }

    fn check_upload(&self, element: ElementType, bytes: u64) -> Result<(), Error> {
        if element.real() == ElementType::F64 && !self.lowering.has_float64() {
            return Err(Error::new(ErrorKind::ArgumentError, julia_lowering::NO_FLOAT64));
        }
        memory::check_room(self.device, bytes)
    }

    /// The inverse of `upload`. The array is column-major.
    pub(crate) fn download<T: Element, D: Dimension>(
        &self,
        buffer: &Buffer,
    ) -> Result<Array<T, D>, Error> {
        let tensor_type = buffer.tensor_type();
        let bytes = tensor_type.byte_size()? as u64;
        let _span = tracing::debug_span!("download", bytes).entered();
        Array::from_shape_vec(&*tensor_type.dims, buffer.to_vec()?)
            .and_then(|array| array.reversed_axes().into_dimensionality())
            .map_err(|cause| Error::xla(format!("cannot read {}: {cause}", tensor_type.describe())))
    }

    /// Makes a buffer of rank 0 from a bit pattern, as `Element` defines it.
    pub(crate) fn upload_scalar(&self, element: ElementType, bits: u128) -> Result<Buffer, Error> {
        match &self.client {
            Client::Plugin(client) => {
                Ok(lanes::likely_client(client).upload_scalar(element, bits)?.into())
            }
            Client::Crate(client) => client.upload_scalar(element, bits).map(Buffer::Crate),
        }
    }
}
