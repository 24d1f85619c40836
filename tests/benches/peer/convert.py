"""Makes a GGUF file of a SmolLM2 model, with llama.cpp's own quantiser."""

import ctypes
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gguf
import llama_cpp
import numpy as np


def tensors(path: Path) -> Iterator[tuple[str, Any]]:
    with path.open("rb") as file:
        length = int.from_bytes(file.read(8), "little")
        header = json.loads(file.read(length))
    header.pop("__metadata__", None)
    for name, stored in header.items():
        offset, shape = 8 + length + stored["data_offsets"][0], tuple(stored["shape"])
        bfloats = np.memmap(path, np.uint16, "r", offset, shape)
        yield name, (bfloats.astype(np.uint32) << 16).view(np.float32)


def describe(writer: gguf.GGUFWriter, folder: Path, config: dict[str, Any]) -> None:
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])

    tokenizer = json.loads((folder / "tokenizer.json").read_bytes())
    ids, added = tokenizer["model"]["vocab"], {it["id"] for it in tokenizer["added_tokens"]}
    kinds = [gguf.TokenType.NORMAL, gguf.TokenType.CONTROL]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(sorted(ids, key=ids.get))
    writer.add_token_types([kinds[number in added] for number in range(len(ids))])
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    template = json.loads((folder / "tokenizer_config.json").read_bytes())["chat_template"]
    writer.add_chat_template(template)


def convert(folder: Path, quantisation: str, target: Path) -> None:
    config = json.loads((folder / "config.json").read_bytes())
    halves, partial = target.with_suffix(".f16"), target.with_suffix(".partial")
    writer = gguf.GGUFWriter(halves, "llama")
    describe(writer, folder, config)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    head_size = config["hidden_size"] // config["num_attention_heads"]
    for name, stored in tensors(folder / "model.safetensors"):
        values = stored if stored.ndim == 1 else stored.astype(np.float16)
        if name.endswith(("q_proj.weight", "k_proj.weight")):
            # llama.cpp turns neighbours together, and not a value from each half of the head.
            by_half = values.reshape(-1, 2, head_size // 2, values.shape[1])
            values = by_half.swapaxes(1, 2).reshape(values.shape)
        writer.add_tensor(names.get_name(name, try_suffixes=[".weight"]), values)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()

    options = llama_cpp.llama_model_quantize_default_params()
    options.ftype = getattr(llama_cpp, f"LLAMA_FTYPE_MOSTLY_{quantisation}")
    failed = llama_cpp.llama_model_quantize(bytes(halves), bytes(partial), ctypes.byref(options))
    halves.unlink()
    if failed:
        raise RuntimeError(f"llama.cpp could not quantise {folder}")
    partial.rename(target)
