"""Writes a GGUF file with the shape of a Qwen3 model at Q4_K_M, and random weights."""

import argparse
import math
import random
import struct
from collections.abc import Iterator
from pathlib import Path

# Layers, width, the feed-forward's width, and heads of queries.
SHAPES = {"1.7B": (28, 2048, 6144, 16), "4B": (36, 2560, 9728, 32)}
VOCABULARY, KV_HEADS, HEAD = 151_936, 8, 128
# GGUF's number for each kind, and the weights and bytes in a block of it.
F32, Q4_K, Q6_K = (0, 1, 4), (12, 256, 144), (14, 256, 210)

Kind = tuple[int, int, int]
Value = int | float | str | list[str] | list[int]


def tensors(size: str) -> Iterator[tuple[str, Kind, list[int]]]:
    """Each one's sizes start with its width."""
    layers, width, inner, heads = SHAPES[size]
    yield "token_embd", Q6_K, [width, VOCABULARY]
    yield "output_norm", F32, [width]
    for layer in range(layers):
        finer = not layers // 8 <= layer < 7 * layers // 8 or (layer - layers // 8) % 3 == 2
        for name, kind, sizes in [
            ("attn_norm", F32, [width]),
            ("attn_q", Q4_K, [width, heads * HEAD]),
            ("attn_k", Q4_K, [width, KV_HEADS * HEAD]),
            ("attn_v", Q6_K if finer else Q4_K, [width, KV_HEADS * HEAD]),
            ("attn_q_norm", F32, [HEAD]),
            ("attn_k_norm", F32, [HEAD]),
            ("attn_output", Q4_K, [heads * HEAD, width]),
            ("ffn_norm", F32, [width]),
            ("ffn_gate", Q4_K, [width, inner]),
            ("ffn_up", Q4_K, [width, inner]),
            ("ffn_down", Q6_K if finer else Q4_K, [inner, width]),
        ]:
            yield f"blk.{layer}.{name}", kind, sizes


def weights(kind: Kind, count: int) -> bytes:
    if kind == F32:
        return struct.pack("<f", 1) * count
    blocks, size = count // kind[1], kind[2]
    data = bytearray(b"".join(random.randbytes(blocks) for _ in range(size)))
    at, scales = (0, (6e-5, 4.5e-4)) if kind == Q4_K else (208, (1e-5,))
    for offset, byte in enumerate(struct.pack(f"<{len(scales)}e", *scales), at):
        data[offset::size] = bytes([byte]) * blocks
    return bytes(data)


def metadata(size: str) -> dict[str, Value]:
    layers, width, inner, heads = SHAPES[size]
    # One token for each byte, as byte-level BPE spells them.
    spelt = [*range(33, 127), *range(161, 173), *range(174, 324)]
    tokens = [*map(chr, spelt), "ab", "<|im_start|>", "<|im_end|>"]
    spare = [f"[PAD{number}]" for number in range(len(tokens), VOCABULARY)]
    return {
        "general.architecture": "qwen3",
        "qwen3.block_count": layers,
        "qwen3.context_length": 40_960,
        "qwen3.embedding_length": width,
        "qwen3.feed_forward_length": inner,
        "qwen3.attention.head_count": heads,
        "qwen3.attention.head_count_kv": KV_HEADS,
        "qwen3.attention.key_length": HEAD,
        "qwen3.attention.value_length": HEAD,
        "qwen3.attention.layer_norm_rms_epsilon": 1e-6,
        "qwen3.rope.freq_base": 1e6,
        "tokenizer.ggml.model": "gpt2",
        "tokenizer.ggml.pre": "qwen2",
        "tokenizer.ggml.tokens": tokens + spare,
        "tokenizer.ggml.token_type": [1] * 257 + [3, 3] + [1] * len(spare),
        "tokenizer.ggml.merges": ["a b"],
        "tokenizer.ggml.bos_token_id": 257,
        "tokenizer.ggml.eos_token_id": 258,
        "tokenizer.chat_template": "{% for it in messages %}{{ it.content }}<|im_end|>{% endfor %}",
    }


def text(value: str) -> bytes:
    return struct.pack("<Q", len(value.encode())) + value.encode()


def typed(value: Value) -> bytes:
    if isinstance(value, list):
        kind = 8 if isinstance(value[0], str) else 5
        return struct.pack("<IIQ", 9, kind, len(value)) + b"".join(typed(it)[4:] for it in value)
    if isinstance(value, str):
        return struct.pack("<I", 8) + text(value)
    return struct.pack("<II", 4, value) if isinstance(value, int) else struct.pack("<If", 6, value)


def write(size: str, path: Path) -> None:
    listed, known, offset = list(tensors(size)), metadata(size), 0
    with path.open("wb") as file:
        file.write(b"GGUF" + struct.pack("<IQQ", 3, len(listed), len(known)))
        file.writelines(text(key) + typed(value) for key, value in known.items())
        for name, (kind, count, length), sizes in listed:
            file.write(text(f"{name}.weight"))
            file.write(struct.pack(f"<I{len(sizes)}QIQ", len(sizes), *sizes, kind, offset))
            offset += math.prod(sizes) // count * length
        # Every tensor's length is a multiple of 32 too.
        file.write(bytes(-file.tell() % 32))
        file.writelines(weights(kind, math.prod(sizes)) for _, kind, sizes in listed)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("size", choices=SHAPES)
    parser.add_argument("path", type=Path)
    random.seed(0)
    write(**vars(parser.parse_args()))
