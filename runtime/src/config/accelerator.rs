//! The settings that only a GPU or a TPU heeds.

use julia_lowering::{Pass, Precision};

use super::{Config, Settings, Variables, invalid};
use crate::{Device, Error};

const PRECISION_VARIABLE: &str = "JULIA_XLA_MATMUL_PRECISION";
const FLOAT64_VARIABLE: &str = "JULIA_XLA_EMULATE_FLOAT64";
const FRACTION_VARIABLE: &str = "JULIA_XLA_GPU_MEMORY_FRACTION";
const PREALLOCATE_VARIABLE: &str = "JULIA_XLA_GPU_PREALLOCATE";

/// The part of a [`Config`] that is for accelerators.
#[derive(Clone, Debug, Default)]
pub(super) struct AcceleratorConfig {
    precision: Option<Precision>,
    emulate_float64: Option<bool>,
    gpu_memory_fraction: Option<f32>,
    gpu_preallocate: Option<bool>,
}

/// The same, with the environment and the defaults filled in.
#[derive(Debug, PartialEq)]
pub(crate) struct Accelerator {
    pub precision: Precision,
    pub emulate_float64: bool,
    pub gpu_memory_fraction: f32,
    pub gpu_preallocate: bool,
}

impl Config {
    /// How exactly a GPU or a TPU multiplies `Float32` matrices and convolves
    /// (`JULIA_XLA_MATMUL_PRECISION`: `full`, `high` or `fast`). The default is
    /// [`Precision::Full`], which the CPU always uses.
    ///
    /// ```
    /// use julia_xla::{Config, Device, Precision};
    ///
    /// Config::new().device(Device::Cuda).matmul_precision(Precision::Fast).apply()?;
    /// # Ok::<(), julia_xla::Error>(())
    /// ```
    pub fn matmul_precision(mut self, precision: Precision) -> Self {
        self.accelerator.precision = Some(precision);
        self
    }

    /// Whether a TPU, which has no `Float64`, may use a pair of `Float32`s for one
    /// (`JULIA_XLA_EMULATE_FLOAT64`, `1` or `0`). A pair has about 48 bits of precision, and
    /// overflows above `3.4e38`. The default is `false`, which makes `Float64` an error there.
    pub fn emulate_float64(mut self, allowed: bool) -> Self {
        self.accelerator.emulate_float64 = Some(allowed);
        self
    }

    /// The share of a GPU's memory that the process may use, above 0 and at most 1
    /// (`JULIA_XLA_GPU_MEMORY_FRACTION`). The default is 0.75. Any other number is an error when
    /// the device starts.
    pub fn gpu_memory_fraction(mut self, fraction: f32) -> Self {
        self.accelerator.gpu_memory_fraction = Some(fraction);
        self
    }

    /// Whether to take that share at the start, which lessens fragmentation
    /// (`JULIA_XLA_GPU_PREALLOCATE`, `1` or `0`). The default is `false`: it is taken as needed.
    pub fn gpu_preallocate(mut self, enabled: bool) -> Self {
        self.accelerator.gpu_preallocate = Some(enabled);
        self
    }
}

impl AcceleratorConfig {
    pub(super) const UNSET: Self = Self {
        precision: None,
        emulate_float64: None,
        gpu_memory_fraction: None,
        gpu_preallocate: None,
    };

    pub(super) fn resolve(&self, variables: &Variables) -> Result<Accelerator, Error> {
        let precision = match (self.precision, variables.word(PRECISION_VARIABLE).as_deref()) {
            (Some(precision), _) => precision,
            (None, None | Some("full")) => Precision::Full,
            (None, Some("high")) => Precision::High,
            (None, Some("fast")) => Precision::Fast,
            (None, Some(word)) => {
                return Err(invalid(PRECISION_VARIABLE, word, "`full`, `high` or `fast`"));
            }
        };
        let (source, text) = match self.gpu_memory_fraction {
            Some(fraction) => ("`Config::gpu_memory_fraction`", fraction.to_string()),
            None => (
                FRACTION_VARIABLE,
                variables.word(FRACTION_VARIABLE).unwrap_or_else(|| "0.75".into()),
            ),
        };
        let fraction = text.parse().ok().filter(|&fraction| 0.0 < fraction && fraction <= 1.0);
        Ok(Accelerator {
            precision,
            emulate_float64: variables.switch(self.emulate_float64, FLOAT64_VARIABLE, false)?,
            gpu_memory_fraction: fraction
                .ok_or_else(|| invalid(source, &text, "a number above 0 and at most 1"))?,
            gpu_preallocate: variables.switch(self.gpu_preallocate, PREALLOCATE_VARIABLE, false)?,
        })
    }
}

impl Settings {
    /// How modules are built for the device.
    pub(crate) fn lowering(&self) -> julia_lowering::Options {
        let Accelerator { precision, emulate_float64, .. } = self.accelerator;
        julia_lowering::Options {
            processes: 0,
            prefers_host: false,
            limited: false,
            routines: None,
            has_lapack: false,
            has_attention_kernel: false,
            target: self.device.target(),
            // What is compiled ahead of time is one executable.
            disabled: if self.device == Device::Tpu {
                self.disabled.with(Pass::Hoisting)
            } else {
                self.disabled
            },
            precision: if self.device == Device::Cpu { Precision::Full } else { precision },
            emulates_float64: emulate_float64 && self.device == Device::Tpu,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ErrorKind::PluginError;
    use crate::testing::{assert_fails, resolve};

    #[test]
    fn rust_overrides_the_environment_which_overrides_the_defaults() {
        let found = |config, variables| {
            let it = resolve(config, variables).unwrap().accelerator;
            (it.precision, it.emulate_float64, it.gpu_memory_fraction, it.gpu_preallocate)
        };
        let variables = [
            (PRECISION_VARIABLE, "Fast"),
            (FLOAT64_VARIABLE, "1"),
            (FRACTION_VARIABLE, ".5"),
            (PREALLOCATE_VARIABLE, "1"),
        ];
        let config = Config::new().matmul_precision(Precision::High).emulate_float64(false);
        let config = config.gpu_memory_fraction(0.1).gpu_preallocate(false);
        assert_eq!(found(Config::new(), &[]), (Precision::Full, false, 0.75, false));
        assert_eq!(found(Config::new(), &variables), (Precision::Fast, true, 0.5, true));
        assert_eq!(found(config, &variables), (Precision::High, false, 0.1, false));
    }

    #[test]
    fn a_value_out_of_range_is_an_error() {
        for fraction in ["0", "50", "50%", "-0.5", "nan"] {
            let settings = resolve(Config::new(), &[(FRACTION_VARIABLE, fraction)]);
            assert_fails(settings, PluginError, "above 0 and at most 1");
        }
        let settings = resolve(Config::new().gpu_memory_fraction(1.5), &[]);
        assert_fails(settings, PluginError, "`Config::gpu_memory_fraction` is `1.5`");
        let settings = resolve(Config::new(), &[(PRECISION_VARIABLE, "tf32")]);
        assert_fails(settings, PluginError, "`full`, `high` or `fast`");
    }

    #[test]
    fn the_cpu_always_multiplies_in_full() {
        let precision = |device| {
            let config = Config::new().device(device).matmul_precision(Precision::Fast);
            resolve(config, &[]).unwrap().lowering().precision
        };
        assert_eq!(precision(Device::Cpu), Precision::Full);
        assert_eq!(precision(Device::Cuda), Precision::Fast);
    }
}
