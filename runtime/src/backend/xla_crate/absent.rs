//! Stands in for the `xla` crate's back end without the feature `xla`. These types have no values,
//! so they cost nothing, and all other code is the same with and without the feature.

use julia_lowering::TensorType;
use julia_program::ElementType;

use crate::Error;
use crate::backend::{Argument, View};
use crate::config::{CRATE_VARIABLE, Settings};

pub(crate) enum Client {}
pub(crate) enum Executable {}
pub(crate) enum Buffer {}

impl Client {
    pub(crate) fn start(settings: &Settings) -> Result<Option<Self>, Error> {
        match settings.xla_crate {
            true => Err(Error::plugin(format!(
                "the `xla` crate ({CRATE_VARIABLE}) needs julia-xla's cargo feature `xla`"
            ))),
            false => Ok(None),
        }
    }

    pub(crate) fn compile(&self, _: &str, _: Vec<TensorType>) -> Result<Executable, Error> {
        match *self {}
    }

    pub(crate) fn upload(&self, _: &View) -> Result<Buffer, Error> {
        match *self {}
    }

    pub(crate) fn upload_scalar(&self, _: ElementType, _: u128) -> Result<Buffer, Error> {
        match *self {}
    }
}

impl Executable {
    pub(crate) fn bytes_allocated(&self) -> u64 {
        match *self {}
    }

    pub(crate) fn run(&self, _: &[Argument]) -> Result<Vec<Buffer>, Error> {
        match *self {}
    }
}

impl Buffer {
    pub(crate) fn tensor_type(&self) -> &TensorType {
        match *self {}
    }

    pub(crate) fn to_bytes(&self) -> Result<Vec<u8>, Error> {
        match *self {}
    }

    pub(crate) fn read_scalar(&self) -> Result<u128, Error> {
        match *self {}
    }
}
