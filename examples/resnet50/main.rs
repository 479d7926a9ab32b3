//! Classifies a photo with a pretrained ResNet-50.

use std::process::ExitCode;

use clap::Parser;
use julia_xla::weights::Source;
use julia_xla_examples::imagenet::{self, Crop};
use julia_xla_examples::{Outcome, hub};

julia_xla::include_julia!("resnet50.jl");

/// Classifies a photo with a pretrained ResNet-50.
#[derive(Parser)]
#[command(name = "resnet50")]
struct Options {
    /// A JPEG or PNG photo, or a prepared input as .npy
    #[arg(long, value_name = "FILE")]
    image: String,
    /// A safetensors file, a folder or a hub name
    #[arg(long, value_name = "MODEL", default_value = "timm/resnet50.a1_in1k")]
    weights: String,
    /// Print every logit in place of the top five labels
    #[arg(long)]
    logits: bool,
}

/// Where timm and torchvision keep one of our arrays.
fn source(name: &str) -> Option<Source> {
    let steps: Vec<_> = name.split('.').filter(|&step| step != "layers").collect();
    let block = |stage, block: &str| {
        Some(format!("layer{stage}.{}", block.parse::<usize>().ok()?.checked_sub(1)?))
    };
    // The file's names for the convolution and the norm of one `conv_norm`.
    let (conv, norm) = match steps[..] {
        ["head", field] => return Some(Source::new(format!("fc.{field}"))),
        ["stem", _, _] => ("conv1".to_owned(), "bn1".to_owned()),
        ["stages", stage, index, "shortcut", _, _] => {
            let block = block(stage, index)?;
            (format!("{block}.downsample.0"), format!("{block}.downsample.1"))
        }
        ["stages", stage, index, .., position, _, _] => {
            let block = block(stage, index)?;
            (format!("{block}.conv{position}"), format!("{block}.bn{position}"))
        }
        _ => return None,
    };
    let field = match *steps.last()? {
        "weight" => return Some(Source::kernel(format!("{conv}.weight"))),
        "γ" => "weight",
        "β" => "bias",
        "μ" => "running_mean",
        "σ²" => "running_var",
        _ => return None,
    };
    Some(Source::new(format!("{norm}.{field}")))
}

fn run(options: &Options) -> Outcome<()> {
    let image = imagenet::read_image(&options.image, Crop::RESNET50)?;
    let weights = hub::weights(&options.weights)?;

    let mut model = build_model()?;
    model.load_with(&weights, source)?;
    let (logits, probabilities) = classify(&model, &image)?;
    if options.logits {
        imagenet::print_logits(logits.to_ndarray()?.column(0));
    } else {
        imagenet::print_top_five(probabilities.to_ndarray()?.column(0));
    }
    Ok(())
}

fn main() -> ExitCode {
    julia_xla_examples::run(|options| run(&options))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_is_one_module() {
        let images = julia_xla::Zeros::new((224, 224, 3, 1));
        let placement = classify::placement(&build_model().unwrap(), &images);
        assert_eq!(placement.unwrap(), "one XLA module");
    }

    #[test]
    fn every_array_has_a_tensor_of_its_own() {
        let model = build_model().unwrap();
        // PyTorch's count of parameters, and the norms' running statistics.
        assert_eq!(model.parameter_count(), 25_557_032 + 53_120);
        let sources: Vec<_> =
            model.array_names().into_iter().map(|it| source(it).unwrap()).collect();
        assert!((0..sources.len()).all(|index| !sources[..index].contains(&sources[index])));
        for expected in [
            Source::kernel("layer1.0.conv1.weight"),
            Source::kernel("layer3.5.conv3.weight"),
            Source::new("layer4.0.downsample.1.running_var"),
        ] {
            assert!(sources.contains(&expected), "{expected:?}");
        }
    }
}
