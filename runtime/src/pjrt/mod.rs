//! XLA's PJRT C API, behind safe types. All of the crate's `unsafe` is in this module.
//!
//! Every call waits for its work to finish, so no borrow outlives a call, every buffer is ready,
//! and errors come back from the call that caused them.

#![allow(unsafe_code)]

mod api;
#[cfg(all(target_os = "linux", target_env = "gnu", target_pointer_width = "64"))]
mod blocks;
mod buffer;
mod client;
mod devices;
mod environment;
mod executable;
mod exit;
mod ffi;
#[cfg(test)]
mod layout_test;
#[cfg(all(target_os = "linux", target_env = "gnu", target_pointer_width = "64"))]
mod library;
pub(crate) mod mapping;
mod named_value;
mod plugin;
#[cfg(all(target_os = "linux", target_env = "gnu", target_pointer_width = "64"))]
mod subnormals;
mod sys;
mod topology;
mod unloaded;

#[cfg(not(all(target_os = "linux", target_env = "gnu", target_pointer_width = "64")))]
mod blocks {
    impl super::Client {
        pub(crate) fn reuse_blocks(&self) {}
    }

    pub(crate) fn release_free_pages() {}

    pub(crate) fn release_spare_blocks() {}
}

#[cfg(not(all(target_os = "linux", target_env = "gnu", target_pointer_width = "64")))]
mod subnormals {
    pub(super) unsafe fn keep_in(_: *const std::ffi::c_void) {}

    #[cfg(feature = "xla")]
    pub(crate) fn keep_subnormals_in_linked_xla() {}

    pub(crate) fn keep_subnormals_on_this_thread() {}
}

pub(crate) use blocks::{release_free_pages, release_spare_blocks};
pub(crate) use buffer::Buffer;
pub(crate) use client::Client;
pub(crate) use environment::{set_variable, user_id, with_variables};
pub(crate) use executable::{Argument, Executable};
#[cfg(feature = "xla")]
pub(crate) use exit::{InFlight, guard_exit};
pub(crate) use named_value::OptionValue;
pub(crate) use plugin::Plugin;
#[cfg(feature = "xla")]
pub(crate) use subnormals::keep_subnormals_in_linked_xla;
pub(crate) use subnormals::keep_subnormals_on_this_thread;
pub(crate) use topology::Topology;
