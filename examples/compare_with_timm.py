"""Checks the logits of the `resnet50` or `vgg19` example against timm's, on the same input.

It needs torch, timm, safetensors and pillow.
"""

import argparse
import subprocess
import sys
import tempfile
from importlib import import_module
from pathlib import Path

import numpy as np

# Imported by name, so that type checking does not need them installed.
torch = import_module("torch")
timm = import_module("timm")
safetensors = import_module("safetensors.torch")
pillow = import_module("PIL.Image")

MODELS = {"resnet50": "resnet50.a1_in1k", "vgg19": "vgg19.tv_in1k"}
TOLERANCE = 1e-3


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("example", choices=MODELS)
    parser.add_argument("photo", type=Path)
    parser.add_argument("--random", action="store_true", help="have PyTorch write random weights")
    parser.add_argument("--profile", default="release", help="Cargo's profile")
    arguments = parser.parse_args()

    torch.manual_seed(0)
    torch.set_grad_enabled(False)
    name = MODELS[arguments.example]
    model = timm.create_model(name, pretrained=not arguments.random).eval()
    settings = timm.data.resolve_model_data_config(model)
    photo = pillow.open(arguments.photo).convert("RGB")
    image = timm.data.create_transform(**settings)(photo)

    with tempfile.TemporaryDirectory() as folder:
        weights = f"timm/{name}"
        if arguments.random:
            # timm's own initial values give zero biases and tiny logits, which would hide faults.
            for parameter in model.parameters():
                if parameter.ndim > 1:
                    torch.nn.init.kaiming_normal_(parameter)
                else:
                    torch.nn.init.normal_(parameter, std=0.1)
            weights = f"{folder}/model.safetensors"
            safetensors.save_file(model.state_dict(), weights)
        np.save(f"{folder}/input.npy", image.numpy())
        command = ["cargo", "run", "--quiet", "--features", "hub", "--profile", arguments.profile]
        command += ["--example", arguments.example, "--", "--logits"]
        command += ["--weights", weights, "--image", f"{folder}/input.npy"]
        output = subprocess.check_output(command, cwd=Path(__file__).parent, text=True)

    ours = np.array(output.split(), dtype=np.float32)
    theirs = model(image[None])[0].numpy()
    difference = np.abs(ours - theirs).max()
    print(f"logits from {theirs.min():.2f} to {theirs.max():.2f}")
    print(f"largest difference: {difference:.1e}")
    return 0 if difference <= TOLERANCE else 1


if __name__ == "__main__":
    sys.exit(main())
