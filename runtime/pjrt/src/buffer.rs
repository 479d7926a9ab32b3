//! Arrays on the device, and the transfers to and from it.

use std::ffi::c_int;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{ptr, slice};

use julia_lowering::TensorType;
use julia_program::ElementType;

use super::Client;
use super::exit::InFlight;
use super::sys::{self, Handle, args};
use crate::{Error, Plain, TensorTypeExt, View, room};

/// An array on the device.
pub struct Buffer {
    client: &'static Client,
    handle: Handle,
    tensor_type: TensorType,
    /// The same memory, as buffers of other clients of the CPU.
    views: Mutex<Vec<Buffer>>,
}

// SAFETY: PJRT's buffers are thread-safe.
unsafe impl Send for Buffer {}
unsafe impl Sync for Buffer {}

impl Client {
    /// # Safety
    /// `handle` must be a buffer of this client and of this type that nothing else owns.
    pub(super) unsafe fn own(&'static self, handle: Handle, tensor_type: TensorType) -> Buffer {
        Buffer { client: self, handle, tensor_type, views: Mutex::default() }
    }

    /// Copies a view to the device, with its axes in the order that they have in the view.
    pub fn upload(&'static self, view: View) -> Result<Buffer, Error> {
        self.upload_to(0, view)
    }

    /// The same for any of the client's devices.
    pub fn upload_to(&'static self, device: usize, view: View) -> Result<Buffer, Error> {
        let device = if device == 0 { self.device } else { self.devices()?[device] };
        let mut strides = Vec::new();
        if view.as_bytes().is_none() {
            // The stride of an axis of length one can be anything.
            let width = view.tensor_type.element.bytes() as i64;
            let axes = view.strides.iter().zip(&view.tensor_type.dims);
            strides.extend(axes.map(|(&stride, &len)| if len > 1 { stride } else { width }));
        }
        // SAFETY: these are the view's own elements.
        unsafe { self.upload_from(view.first, view.tensor_type, &strides, device) }
    }

    pub fn upload_scalar(&'static self, element: ElementType, bits: u128) -> Result<Buffer, Error> {
        let bits =
            if element == ElementType::Bool { u128::from(bits as u8 != 0) } else { bits }.to_le();
        let tensor_type = TensorType { element, dims: Vec::new() };
        // SAFETY: no element is larger than a `u128`.
        unsafe { self.upload_from((&raw const bits).cast(), tensor_type, &[], self.device) }
    }

    /// # Safety
    /// `data` must hold such an array, at these strides in bytes, or row-major if there are none.
    unsafe fn upload_from(
        &'static self,
        data: *const u8,
        tensor_type: TensorType,
        strides: &[i64],
        device: Handle,
    ) -> Result<Buffer, Error> {
        let _work = InFlight::begin();
        // SAFETY: with these semantics the plugin keeps no pointer to `data`. The event is ours.
        unsafe {
            let (buffer, done) =
                self.receive(data, tensor_type, strides, device, sys::IMMUTABLE_ONLY_DURING_CALL)?;
            self.api.wait(done)?;
            buffer.when_ready()
        }
    }

    /// Gives the buffer, and the event of the plugin's last use of `data`.
    ///
    /// # Safety
    /// As for `upload_from`, and `data` must last as long as `semantics` say.
    unsafe fn receive(
        &'static self,
        data: *const u8,
        tensor_type: TensorType,
        strides: &[i64],
        device: Handle,
        semantics: c_int,
    ) -> Result<(Buffer, Handle), Error> {
        tensor_type.byte_size()?;
        let dims: Vec<_> = tensor_type.dims.iter().map(|&dim| dim as i64).collect();
        let args = args!(Client_BufferFromHostBuffer {
            client: self.handle,
            data: data.cast(),
            r#type: sys::buffer_type(tensor_type.element),
            dims: dims.as_ptr(),
            num_dims: dims.len(),
            byte_strides: if strides.is_empty() { ptr::null() } else { strides.as_ptr() },
            num_byte_strides: strides.len(),
            host_buffer_semantics: semantics,
            device,
        });
        // SAFETY: the caller's promise, and the buffer is ours.
        unsafe {
            let upload = self.api.call(args)?;
            Ok((self.own(upload.buffer, tensor_type), upload.done_with_host_buffer))
        }
    }
}

impl Buffer {
    pub fn tensor_type(&self) -> &TensorType {
        &self.tensor_type
    }

    pub(super) fn belongs_to(&self, client: &Client) -> bool {
        ptr::eq(self.client, client)
    }

    /// What stands for it in a run of `client`, where it has to be on this `device`. That lasts
    /// until it is dropped or donated. Only the CPU has several clients.
    pub(super) fn handle_for(
        &self,
        client: &'static Client,
        device: usize,
    ) -> Result<Handle, Error> {
        if self.belongs_to(client) {
            return Ok(self.handle);
        }
        let mut views = self.views();
        if let Some(view) = views.iter().find(|view| view.belongs_to(client)) {
            return Ok(view.handle);
        }
        let (tensor_type, device) = (self.tensor_type.clone(), client.devices()?[device]);
        // SAFETY: the memory stays as it is for as long as the view is kept. The event is ours.
        unsafe {
            let (view, event) = client.receive(
                self.address()?,
                tensor_type,
                &[],
                device,
                sys::IMMUTABLE_ZERO_COPY,
            )?;
            client.api.call_quietly(args!(Event_Destroy { event }));
            Ok(views.push_mut(view).handle)
        }
    }

    /// Comes before its memory is given up.
    pub(super) fn drop_views(&self) {
        self.views().clear();
    }

    fn views(&self) -> MutexGuard<'_, Vec<Self>> {
        self.views.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Of a buffer on the CPU, whose elements are there in row-major order. Reading them takes none
    /// of its client's threads, which a long run may be using.
    fn address(&self) -> Result<*const u8, Error> {
        // SAFETY: we own the handle.
        let found =
            unsafe { self.client.api.call(args!(Buffer_UnsafePointer { buffer: self.handle })) }?;
        Ok(ptr::with_exposed_provenance(found.buffer_pointer))
    }

    /// Its memory, if that is the CPU's. Any byte but zero may stand for `true`.
    pub fn bytes_on_host(&self) -> Option<&[u8]> {
        let count = self.tensor_type.byte_size().ok().filter(|&count| count > 0)?;
        let _work = InFlight::begin();
        // SAFETY: the buffer is ready, and donating it would take a `&mut`.
        Some(unsafe {
            slice::from_raw_parts(self.client.is_cpu().then(|| self.address())?.ok()?, count)
        })
    }

    /// `device` must not be the buffer's own.
    pub fn copy_to_device(&self, client: &'static Client, device: usize) -> Result<Self, Error> {
        let (_work, dst_device) = (InFlight::begin(), client.devices()?[device]);
        if client.is_cpu() {
            // SAFETY: these are the buffer's own elements.
            return unsafe {
                client.upload_from(self.address()?, self.tensor_type.clone(), &[], dst_device)
            };
        }
        let args = args!(Buffer_CopyToDevice { buffer: self.handle, dst_device });
        // SAFETY: the new buffer is ours.
        unsafe { client.own(client.api.call(args)?.dst_buffer, self.tensor_type.clone()) }
            .when_ready()
    }

    fn when_ready(self) -> Result<Self, Error> {
        let api = self.client.api;
        // SAFETY: we own the handle, and the event is ours.
        unsafe { api.wait(api.call(args!(Buffer_ReadyEvent { buffer: self.handle }))?.event) }?;
        Ok(self)
    }

    /// The elements, in row-major order.
    pub fn to_vec<T: Plain>(&self) -> Result<Vec<T>, Error> {
        self.tensor_type.check_element(T::TYPE)?;
        let bytes = self.tensor_type.byte_size()?;
        let len = bytes / size_of::<T>();
        let mut elements = room::reserve::<T>(len)?;
        // SAFETY: it fills all of the room with values.
        unsafe {
            self.copy_values_to(elements.as_mut_ptr().cast(), bytes)?;
            elements.set_len(len);
        }
        Ok(elements)
    }

    /// The bytes of those elements.
    pub fn to_bytes(&self) -> Result<Vec<u8>, Error> {
        let mut bytes = room::zeros(self.tensor_type.byte_size()?)?;
        // SAFETY: it has the buffer's size.
        unsafe { self.copy_values_to(bytes.as_mut_ptr(), bytes.len()) }?;
        Ok(bytes)
    }

    /// Any bytes are a `Plain` but for `bool`, so those become zeros and ones.
    ///
    /// # Safety
    /// As for `copy_to`.
    unsafe fn copy_values_to(&self, target: *mut u8, bytes: usize) -> Result<(), Error> {
        // SAFETY: the caller's promise.
        unsafe {
            self.copy_to(target, bytes)?;
            if self.tensor_type.element == ElementType::Bool {
                for byte in slice::from_raw_parts_mut(target, bytes) {
                    *byte = u8::from(*byte != 0);
                }
            }
        }
        Ok(())
    }

    /// The bit pattern of a buffer of rank 0: its little-endian bytes, padded with zeros.
    pub fn read_scalar(&self) -> Result<u128, Error> {
        if !self.tensor_type.dims.is_empty() {
            return Err(Error::Xla(format!(
                "cannot read {} as a scalar",
                self.tensor_type.describe()
            )));
        }
        let mut bits = 0;
        // SAFETY: no element is larger than a `u128`.
        unsafe { self.copy_to((&raw mut bits).cast(), self.tensor_type.element.bytes()) }?;
        Ok(u128::from_le(bits))
    }

    /// # Safety
    /// `bytes` must be the buffer's size, and `target` must have room for it.
    unsafe fn copy_to(&self, target: *mut u8, bytes: usize) -> Result<(), Error> {
        if bytes == 0 {
            return Ok(());
        }
        let _work = InFlight::begin();
        let (api, rank) = (self.client.api, self.tensor_type.dims.len());
        if self.client.is_cpu() {
            // SAFETY: the buffer is ready, and donating it would take a `&mut`.
            unsafe { ptr::copy_nonoverlapping(self.address()?, target, bytes) };
            return Ok(());
        }
        // The default would be the device's layout, which need not be row-major.
        let order: Vec<_> = (0..rank as i64).rev().collect();
        let layout = args!(Buffer_MemoryLayout {
            tiled: args!(Buffer_MemoryLayout_Tiled {
                minor_to_major: order.as_ptr(),
                minor_to_major_size: rank
            }),
            r#type: sys::LAYOUT_TILED,
        });
        let args = args!(Buffer_ToHostBuffer {
            src: self.handle,
            host_layout: &layout,
            dst: target,
            dst_size: bytes
        });
        // SAFETY: the caller's promise, and the copy ends before we return.
        unsafe { api.wait(api.call(args)?.event) }
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        let _work = InFlight::begin();
        self.views.get_mut().unwrap_or_else(PoisonError::into_inner).clear();
        // SAFETY: we own the handle.
        unsafe { self.client.api.call_quietly(args!(Buffer_Destroy { buffer: self.handle })) };
    }
}
