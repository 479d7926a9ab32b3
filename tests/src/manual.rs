//! Makes a doctest of each Rust snippet in the manual. `tests/tests/manual` checks the rest of it.
//!
//! The page on the `xla` crate needs that feature, so its module in `julia-xla` includes it.

macro_rules! pages {
    ($($name:ident: $path:literal,)*) => {$(
        #[doc = include_str!($path)]
        mod $name {}
    )*};
}

pages! {
    readme: "../../README.md",
    architecture: "../../docs/architecture.md",
    devices: "../../docs/devices.md",
    differences: "../../docs/differences.md",
    errors: "../../docs/errors.md",
    gradients: "../../docs/gradients.md",
    guide: "../../docs/guide.md",
    host_code: "../../docs/host-code.md",
    interface: "../../docs/interface.md",
    passes: "../../docs/passes.md",
    performance: "../../docs/performance.md",
    pretrained: "../../docs/pretrained.md",
    scripts: "../../docs/scripts.md",
    serving: "../../docs/serving.md",
    settings: "../../docs/settings.md",
    several_devices: "../../docs/several-devices.md",
    numbers: "../../docs/numbers.md",
    sparse: "../../docs/sparse.md",
    streaming: "../../docs/streaming.md",
    subset: "../../docs/subset.md",
    testing: "../../docs/testing.md",
    weights: "../../docs/weights.md",
}
