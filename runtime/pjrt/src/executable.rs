//! A compiled program that a client has loaded, and its runs.

use std::sync::atomic::{AtomicI32, Ordering};

use julia_lowering::TensorType;

use super::exit::{InFlight, guard_exit};
use super::sys::{Handle, args};
use super::unloaded::{Unloaded, program};
use super::{Buffer, Client};
use crate::Error;

/// A compiled program, with the result types that the plugin reports for it.
pub struct Executable {
    client: &'static Client,
    handle: Handle,
    results: Vec<TensorType>,
    bytes_allocated: u64,
    /// The CPU plugin serialises a loaded executable without its code, and a sort that has run not
    /// at all.
    serialized: Option<Vec<u8>>,
}

// SAFETY: PJRT's executables are thread-safe.
unsafe impl Send for Executable {}
unsafe impl Sync for Executable {}

impl Client {
    /// `options` is a serialised `CompileOptionsProto`.
    pub fn compile(&'static self, stablehlo: &str, options: &[u8]) -> Result<Executable, Error> {
        let _work = InFlight::begin();
        let program = program(stablehlo);
        let args = args!(Client_Compile {
            client: self.handle,
            program: &program,
            compile_options: options.as_ptr(),
            compile_options_size: options.len(),
        });
        // SAFETY: the text and the options outlive the call, whose result is ours.
        let mut compiled = unsafe { self.adopt(self.api.call(args).map(|made| made.executable)) }?;
        if self.is_cpu() && stablehlo.contains("stablehlo.sort") {
            compiled.serialized = compiled.serialize().ok();
        }
        Ok(compiled)
    }

    /// `bytes` hold native code, which is trusted as the plugin is. They must come from
    /// `serialize`, with the same plugin and the same kind of device.
    pub fn deserialize(&'static self, bytes: &[u8]) -> Result<Executable, Error> {
        let mut loaded = self.load(bytes)?;
        loaded.serialized = Some(bytes.to_vec());
        Ok(loaded)
    }

    fn load(&'static self, bytes: &[u8]) -> Result<Executable, Error> {
        let _work = InFlight::begin();
        let args = args!(Executable_DeserializeAndLoad {
            client: self.handle,
            serialized_executable: bytes.as_ptr(),
            serialized_executable_size: bytes.len(),
        });
        // SAFETY: the bytes outlive the call, whose result is ours.
        unsafe { self.adopt(self.api.call(args).map(|made| made.loaded_executable)) }
    }

    /// # Safety
    /// `handle` must be a `PJRT_LoadedExecutable` of this client that nothing else owns.
    unsafe fn adopt(&'static self, handle: Result<Handle, Error>) -> Result<Executable, Error> {
        // Even a failure may have registered more destructors.
        guard_exit();
        let mut loaded = Executable {
            client: self,
            handle: handle?,
            results: Vec::new(),
            bytes_allocated: 0,
            serialized: None,
        };
        let unloaded = loaded.unloaded()?;
        // Not every plugin has these figures.
        let memory = unloaded.memory().unwrap_or_default();
        loaded.bytes_allocated = memory.results.saturating_sub(memory.reused) + memory.temporaries;
        loaded.results = unloaded.result_types()?;
        Ok(loaded)
    }
}

/// An argument of one run. `B` is whatever holds the buffer.
pub enum Argument<'a, B> {
    /// Left as it is, even if its parameter is marked `tf.aliasing_output`.
    Borrowed(&'a B),
    /// If its parameter is so marked, a result takes over its memory, and any later use of it is
    /// an error, even when the run fails. Another client's buffer is only borrowed.
    Donated(&'a mut B),
}

impl<B> Argument<'_, B> {
    pub fn buffer(&self) -> &B {
        match self {
            Self::Borrowed(buffer) => buffer,
            Self::Donated(buffer) => buffer,
        }
    }
}

impl Executable {
    pub fn results(&self) -> &[TensorType] {
        &self.results
    }

    /// The size of the temporaries and the new results of one run.
    pub fn bytes_allocated(&self) -> u64 {
        self.bytes_allocated
    }

    pub fn client(&self) -> &'static Client {
        self.client
    }

    pub fn unloaded(&self) -> Result<Unloaded, Error> {
        let api = self.client.api;
        let args = args!(LoadedExecutable_GetExecutable { loaded_executable: self.handle });
        // SAFETY: `GetExecutable` makes an object that is ours.
        unsafe { Unloaded::new(api, || Ok(api.call(args)?.executable)) }
    }

    pub fn serialize(&self) -> Result<Vec<u8>, Error> {
        self.serialized.clone().map_or_else(|| self.unloaded()?.serialize(), Ok)
    }

    /// For another client of the same plugin to run. The copy cannot be serialised.
    pub fn copy_to(&self, client: &'static Client) -> Result<Self, Error> {
        client.load(&self.serialize()?)
    }

    pub fn run<B, E: From<Error>>(
        &self,
        arguments: &[Argument<B>],
        buffer_of: impl Fn(&B) -> Result<&Buffer, E>,
    ) -> Result<Vec<Buffer>, E> {
        let _work = InFlight::begin();
        let (mut inputs, mut kept) = (Vec::with_capacity(arguments.len()), Vec::new());
        for (at, argument) in (0..).zip(arguments) {
            let buffer = buffer_of(argument.buffer())?;
            inputs.push(buffer.handle_for(self.client, 0)?);
            match argument {
                Argument::Donated(_) if buffer.belongs_to(self.client) => buffer.drop_views(),
                _ => kept.push(at),
            }
        }
        Ok(self.execute(&[inputs], &kept)?)
    }

    /// Takes each device's arguments, and gives each result's buffers. The arguments at the
    /// positions that are not kept may be donated, and the caller has the only use of those.
    pub fn run_on_each(
        &self,
        arguments: &[Vec<&Buffer>],
        is_kept: impl Fn(usize) -> bool,
    ) -> Result<Vec<Vec<Buffer>>, Error> {
        let _work = InFlight::begin();
        let handles = |(device, list): (usize, &Vec<&Buffer>)| {
            list.iter().map(|it| it.handle_for(self.client, device)).collect()
        };
        let inputs = arguments.iter().enumerate().map(handles).collect::<Result<Vec<_>, _>>()?;
        let mut kept = Vec::new();
        for at in 0..arguments[0].len() {
            match is_kept(at) || arguments.iter().any(|list| !list[at].belongs_to(self.client)) {
                true => kept.push(at as i64),
                false => arguments.iter().for_each(|list| list[at].drop_views()),
            }
        }
        let mut results = Vec::from_iter(self.results.iter().map(|_| Vec::new()));
        for (at, buffer) in self.execute(&inputs, &kept)?.into_iter().enumerate() {
            results[at % self.results.len()].push(buffer);
        }
        Ok(results)
    }

    /// Takes live buffers for each device, and gives the results of one device after another.
    fn execute(&self, inputs: &[Vec<Handle>], kept: &[i64]) -> Result<Vec<Buffer>, Error> {
        // Devices meet under this number, across all clients.
        static LAUNCHES: AtomicI32 = AtomicI32::new(1);
        let (client, devices, count) = (self.client, inputs.len(), self.results.len());
        assert!(inputs.iter().all(|list| list.len() == inputs[0].len()));
        // Allocations are much of the time of a small call, so these four arrays share two.
        let mut handles = vec![Handle::default(); devices * count + devices];
        let (outputs, done) = handles.split_at_mut(devices * count);
        let first_output = outputs.as_mut_ptr();
        let output_lists = (0..devices).map(|device| first_output.wrapping_add(device * count));
        let lists: Vec<_> =
            inputs.iter().map(|list| list.as_ptr().cast_mut()).chain(output_lists).collect();
        let (input_lists, output_lists) = lists.split_at(devices);
        let mut options = args!(ExecuteOptions {
            launch_id: if devices > 1 { LAUNCHES.fetch_add(1, Ordering::Relaxed) } else { 0 },
            non_donatable_input_indices: kept.as_ptr(),
            num_non_donatable_input_indices: kept.len(),
        });
        let args = args!(LoadedExecutable_Execute {
            executable: self.handle,
            options: &mut options,
            argument_lists: input_lists.as_ptr().cast(),
            num_devices: devices,
            num_args: inputs[0].len(),
            output_lists: output_lists.as_ptr(),
            device_complete_events: done.as_mut_ptr(),
        });
        // SAFETY: there is room for every result of every device, the plugin refuses another
        // number of devices, and all that `args` points to outlives the run. The results and the
        // events are ours.
        unsafe {
            client.api.call(args)?;
            let typed = outputs.iter().zip(self.results.iter().cycle());
            let results = typed.map(|(&handle, ty)| client.own(handle, ty.clone())).collect();
            // Every device has to finish, even if one has failed.
            let mut outcome = Ok(());
            for &mut event in done {
                outcome = outcome.and(client.api.wait(event));
            }
            outcome.map(|()| results)
        }
    }
}

impl Drop for Executable {
    fn drop(&mut self) {
        let _work = InFlight::begin();
        // SAFETY: we own the handle.
        unsafe {
            self.client
                .api
                .call_quietly(args!(LoadedExecutable_Destroy { executable: self.handle }))
        };
    }
}
