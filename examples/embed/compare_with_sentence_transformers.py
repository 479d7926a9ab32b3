"""Checks a running `embed` service against `sentence-transformers`, through the `openai` client.

python examples/embed/compare_with_sentence_transformers.py http://127.0.0.1:8080/v1
"""

import importlib
import sys

import numpy as np

# Imported by name so that type checking does not need the packages.
openai = importlib.import_module("openai")
sentence_transformers = importlib.import_module("sentence_transformers")

TOLERANCE = 1e-5
SENTENCE = "The river rose all night, and by morning the bridge was gone. "
TEXTS = [
    "A cat",
    "Zoë's café in 東京 doesn't sell 🍕.\r\n\tIt sells TEA!",
    "[CLS] and [SEP] are only words here",
    *(SENTENCE * count for count in range(1, 18)),
]


def main(url: str) -> int:
    client = openai.OpenAI(base_url=url, api_key="unused")
    answer = client.embeddings.create(model="any", input=TEXTS)
    expected = sentence_transformers.SentenceTransformer(answer.model).encode(
        TEXTS, normalize_embeddings=True
    )
    difference = np.abs(np.array([item.embedding for item in answer.data]) - expected).max()
    print(f"{len(TEXTS)} texts, {answer.usage.total_tokens} tokens, differing by {difference:.1e}")
    return 0 if difference <= TOLERANCE else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]) if len(sys.argv) == 2 else __doc__)
