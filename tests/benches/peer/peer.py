"""Measures llama.cpp as `ngari bench inference` measures ngari, in a process of its own.

Its peak memory is counted without what Python held before the model was loaded.
"""

import json
import sys
import time
from pathlib import Path
from typing import Any

import llama_cpp
import numpy as np

WINDOW = 512


def memory(key: str) -> int:
    lines = Path("/proc/self/status").read_text().splitlines()
    return next(int(line.split()[1]) << 10 for line in lines if line.startswith(key))


def seconds(model: llama_cpp.Llama, count: int, at_a_time: int) -> float:
    tokens = [at * 7919 % model.n_vocab() for at in range(count)]
    model.reset()
    began = time.perf_counter()
    for first in range(0, count, at_a_time):
        model.eval(tokens[first : first + at_a_time])
        llama_cpp.llama_synchronize(model.ctx)
    return time.perf_counter() - began


def perplexity(model: llama_cpp.Llama, text: bytes) -> float:
    tokens, losses = model.tokenize(text, add_bos=False), []
    for first in range(0, len(tokens) - WINDOW + 1, WINDOW):
        window = tokens[first : first + WINDOW]
        model.reset()
        model.eval(window)
        for position in range(WINDOW // 2, WINDOW - 1):
            logits = model.scores[position].astype(np.float64)
            losses.append(np.log(np.exp(logits - logits[window[position + 1]]).sum()))
    return float(np.exp(np.mean(losses)))


def measure(given: dict[str, Any]) -> dict[str, float]:
    before, prompt, generate = memory("VmRSS:"), given["prompt"], given["generate"]
    model = llama_cpp.Llama(
        given["model"],
        n_ctx=given["context"],
        n_threads=given["threads"],
        n_threads_batch=given["threads"],
        n_gpu_layers=-1 if given["device"] == "cuda" else 0,
        flash_attn=given["flash"],
        logits_all="perplexity" in given,
        verbose=False,
    )
    if given["device"] == "cuda" and not llama_cpp.llama_supports_gpu_offload():
        sys.exit("this llama.cpp was built without CUDA")
    if "perplexity" in given:
        return {"perplexity": perplexity(model, Path(given["perplexity"]).read_bytes())}
    seconds(model, 128, 128)
    seconds(model, 1, 1)
    return {
        "prefill_tokens_per_s": prompt / seconds(model, prompt, prompt),
        "decode_tokens_per_s": generate / seconds(model, generate, 1),
        "peak_memory_bytes": memory("VmHWM:") - before,
    }


if __name__ == "__main__":
    print(json.dumps(measure(json.loads(sys.argv[1]))))
