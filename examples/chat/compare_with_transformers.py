"""Checks that the `chat` example gives the same greedy tokens as `transformers` in `Float32`.

It needs `torch` and `transformers`. Its arguments are a model, and the command that runs the example:

    python examples/chat/compare_with_transformers.py MODEL target/release/examples/chat
"""

import importlib
import subprocess
import sys

# Imported by name so that type checking does not need the package.
transformers = importlib.import_module("transformers")

NEW_TOKENS = 80
QUESTIONS = (
    "Why is the sky blue?",
    "Write a Python function that reverses a list.",
    "Zoë's café in 東京 doesn't sell 🍕.  What might it sell?",
    "What is the capital of France?",
    "Summarise this: " + "The river rose all night, and by morning the bridge was gone. " * 12,
)


def main(name: str, command: list[str]) -> int:
    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    model = transformers.AutoModelForCausalLM.from_pretrained(name, dtype="float32")
    options = ["--model", name, "--tokens", str(NEW_TOKENS), "--temperature", "0", "--ids"]
    failures = 0
    for question in QUESTIONS:
        given = tokenizer.apply_chat_template(
            [{"role": "user", "content": question}],
            add_generation_prompt=True,
            return_dict=True,
            return_tensors="pt",
        )
        whole = model.generate(**given, max_new_tokens=NEW_TOKENS, do_sample=False)
        answer = whole[0, given.input_ids.shape[1] :].tolist()
        expected = [token for token in answer if token != tokenizer.eos_token_id]
        found = list(map(int, subprocess.check_output([*command, *options, question]).split()))
        if found == expected:
            print(f"{len(found)} tokens match: {question[:50]!r}")
        else:
            print(f"mismatch: {question!r}\n  transformers: {expected}\n  example:      {found}")
            failures += 1
    return failures


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], sys.argv[2:]) if len(sys.argv) > 2 else __doc__)
