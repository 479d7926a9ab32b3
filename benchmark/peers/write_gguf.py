"""Writes a model of SmolLM2-135M's sizes, with random weights, for `llama-bench`.

python write_gguf.py f32|bf16|q8 FILE
"""

import os
import sys

import gguf  # type: ignore[import-not-found]
import numpy as np

WORDS, WIDTH, HIDDEN, DEPTH, HEADS, SHARED_HEADS = 49152, 576, 1536, 30, 9, 3
SHARED_WIDTH = WIDTH // HEADS * SHARED_HEADS
MATRICES = {
    "attn_q": (WIDTH, WIDTH),
    "attn_k": (SHARED_WIDTH, WIDTH),
    "attn_v": (SHARED_WIDTH, WIDTH),
    "attn_output": (WIDTH, WIDTH),
    "ffn_gate": (HIDDEN, WIDTH),
    "ffn_up": (HIDDEN, WIDTH),
    "ffn_down": (WIDTH, HIDDEN),
}


def main(name: str, path: str) -> None:
    kind = gguf.GGMLQuantizationType[{"f32": "F32", "bf16": "BF16", "q8": "Q8_0"}[name]]
    writer, generator = gguf.GGUFWriter(f"{path}.unfinished", "llama"), np.random.default_rng(1)
    writer.add_context_length(8192)
    writer.add_embedding_length(WIDTH)
    writer.add_feed_forward_length(HIDDEN)
    writer.add_block_count(DEPTH)
    writer.add_head_count(HEADS)
    writer.add_head_count_kv(SHARED_HEADS)
    writer.add_layer_norm_rms_eps(1e-5)
    writer.add_vocab_size(WORDS)
    writer.add_tokenizer_model("none")

    shapes, norms = {"token_embd": (WORDS, WIDTH)}, ["output_norm"]
    for block in range(DEPTH):
        shapes |= {f"blk.{block}.{part}": shape for part, shape in MATRICES.items()}
        norms += [f"blk.{block}.attn_norm", f"blk.{block}.ffn_norm"]
    for part, shape in shapes.items():
        weights = generator.standard_normal(shape, np.float32) / 32
        writer.add_tensor(f"{part}.weight", gguf.quantize(weights, kind), raw_dtype=kind)
    for part in norms:
        writer.add_tensor(f"{part}.weight", np.ones(WIDTH, np.float32))

    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    os.replace(f"{path}.unfinished", path)


if __name__ == "__main__":
    main(*sys.argv[1:])
