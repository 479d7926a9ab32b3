//! VGG19, compiled from `vgg19/vgg19.jl`, and its weights as PyTorch users have them.

use julia_xla::Error;
use julia_xla::weights::{Source, Weights};

julia_xla::include_julia!("../vgg19/vgg19.jl");

/// The place of each block's first convolution in PyTorch's `features`, which counts activations.
const BLOCK_STARTS: [usize; 5] = [0, 5, 10, 19, 28];
const TIMM_HEAD: [&str; 3] = ["pre_logits.fc1", "pre_logits.fc2", "head.fc"];
const TORCHVISION_HEAD: [&str; 3] = ["classifier.0", "classifier.3", "classifier.6"];

/// Loads a file in the layout of timm or of torchvision.
pub fn pretrained(weights: &Weights) -> Result<VGG19, Error> {
    let is_torchvision = weights.shape("classifier.0.weight").is_some();
    let head = if is_torchvision { TORCHVISION_HEAD } else { TIMM_HEAD };
    let mut model = blank_model()?;
    model.load_with(weights, |name| source(name, head))?;
    Ok(model)
}

fn source(name: &str, head: [&str; 3]) -> Option<Source> {
    let (path, field) = name.rsplit_once('.')?;
    let places: Vec<usize> = path.split('.').filter_map(|step| step.parse().ok()).collect();
    let layer = match places[..] {
        [block, conv] => format!("features.{}", BLOCK_STARTS[block - 1] + 2 * (conv - 1)),
        [dense @ (7 | 9 | 11)] => head[(dense - 7) / 2].to_owned(),
        _ => return None,
    };
    let name = format!("{layer}.{field}");
    Some(match (field, places.len()) {
        ("bias", _) => Source::new(name),
        (_, 2) => Source::kernel(name),
        // timm writes the first two dense layers as convolutions.
        _ => Source::flattened(name),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn vgg19_is_one_executable_that_gives_probabilities() {
        let model = build_model().unwrap();
        assert_eq!(model.parameter_count(), 143_667_240);
        let images = random_images(1).unwrap();
        let probabilities = classify(&model, &images).unwrap().to_ndarray().unwrap();
        assert_eq!(probabilities.dim(), (1000, 1));
        assert!((probabilities.sum() - 1.0).abs() < 1e-5);
        assert!(probabilities.iter().any(|&p| p > 0.005), "the classes should not all tie");
        assert_eq!(classify::placement(&model, &images).unwrap(), "one XLA module");
        assert_eq!(classify::compilations(), 1);
        assert_eq!(loss_gradient::placement(&model, &images).unwrap(), "one XLA module");
    }

    #[test]
    fn the_arrays_have_timms_names() {
        let convolutions = [0, 2, 5, 7, 10, 12, 14, 16, 19, 21, 23, 25, 28, 30, 32, 34];
        let kernels = convolutions.map(|place| Source::kernel(format!("features.{place}.weight")));
        let matrices = TIMM_HEAD.map(|layer| Source::flattened(format!("{layer}.weight")));
        let names = blank_model().unwrap().array_names();
        let sources: Vec<_> = names.iter().map(|name| source(name, TIMM_HEAD).unwrap()).collect();
        assert!(sources.iter().step_by(2).eq(kernels.iter().chain(&matrices)));
        assert_eq!(sources.last(), Some(&Source::new("head.fc.bias")));
    }
}
