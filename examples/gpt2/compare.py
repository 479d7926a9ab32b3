"""Checks that the `gpt2` example gives the same greedy tokens as `transformers`.

It needs `torch` and `transformers`. Its arguments are the command that runs the example:

    python examples/gpt2/compare.py cargo run --release --features hub --example gpt2 --
"""

import importlib
import json
import subprocess
import sys

# Imported by name so that type checking does not need the package.
transformers = importlib.import_module("transformers")

MODEL = "distilbert/distilgpt2"
NEW_TOKENS = 50
PROMPTS = (
    "The meaning of life is",
    "In 1969, two astronauts landed on the Moon. When they came back, they said that",
    "def fibonacci(n):\n    if n < 2:\n        return",
    "Zoë's café in 東京 doesn't sell 🍕,  but it",
    "Once",
    # The model ends this text early.
    "Thanks for reading, and follow me on Twitter",
)


def example_tokens(command: list[str], prompt: str) -> list[int]:
    options = [prompt, "--tokens", str(NEW_TOKENS), "--model", MODEL, "--ids"]
    run = subprocess.run([*command, *options], stdout=subprocess.PIPE, check=True)
    return list(json.loads(run.stdout))


def main(command: list[str]) -> int:
    if not command:
        sys.exit(__doc__)
    tokenizer = transformers.AutoTokenizer.from_pretrained(MODEL)
    model = transformers.AutoModelForCausalLM.from_pretrained(MODEL)
    stop = tokenizer.eos_token_id
    all_match = True
    for prompt in PROMPTS:
        given = tokenizer(prompt, return_tensors="pt")
        whole = model.generate(
            **given, max_new_tokens=NEW_TOKENS, do_sample=False, pad_token_id=stop
        )
        expected = [token for token in whole[0].tolist() if token != stop]
        found = example_tokens(command, prompt)
        if found == expected:
            print(f"{len(found) - given.input_ids.shape[1]} new tokens match: {prompt!r}")
        else:
            print(f"mismatch: {prompt!r}\n  transformers: {expected}\n  example:      {found}")
            all_match = False
    return 0 if all_match else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
