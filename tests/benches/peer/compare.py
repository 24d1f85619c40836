"""Runs ngari and llama.cpp in turns, on the same GGUF files and threads.

llama.cpp runs with flash attention and without, and each figure of its is the better one.
"""

import argparse
import json
import statistics
import subprocess
import sys
from pathlib import Path
from typing import Any

from convert import convert

HERE = Path(__file__).resolve().parent
USUAL = [("SmolLM2-360M-Instruct", "Q8_0"), ("SmolLM2-1.7B-Instruct", "Q4_K_M")]
FIGURES = [
    ("Prefill, tokens a second", "prefill_tokens_per_s", 1, max),
    ("Decode, tokens a second", "decode_tokens_per_s", 1, max),
    ("Peak memory, MiB", "peak_memory_bytes", 1 << 20, min),
]

Json = dict[str, Any]


def output(*command: str | Path) -> Json:
    answer: Json = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
    return answer


def usual_files(target: Path) -> list[Path]:
    files = [target / f"test-tools/peer/{name}-{kind}.gguf" for name, kind in USUAL]
    for (name, kind), file in zip(USUAL, files, strict=True):
        if not file.exists():
            ngari, repository = target / "release/ngari", f"HuggingFaceTB/{name}"
            convert(
                Path(output(ngari, "--json", "models", "pull", repository)["folder"]), kind, file
            )
    return files


def compare(file: Path, given: argparse.Namespace) -> None:
    same = {key: vars(given)[key] for key in ("device", "threads", "prompt", "generate")}
    same |= {"model": str(file), "context": max(given.prompt, given.generate, 512)}

    def ours(**more: str) -> Json:
        flags = [f"--{key}={value}" for key, value in (same | more).items()]
        return output(given.target / "release/ngari", "--json", "bench", "inference", *flags)

    def theirs(**more: str | bool) -> Json:
        return output(sys.executable, "-B", HERE / "peer.py", json.dumps(same | more))

    # This run also packs the weights, which no later one has to.
    text = str(given.text)
    first, peers = ours(perplexity=text), theirs(perplexity=text, flash=False)
    rounds = [(ours(), theirs(flash=False), theirs(flash=True)) for _ in range(given.rounds)]

    def median(which: int, key: str) -> float:
        return float(statistics.median(runs[which][key] for runs in rounds))

    print(f"\n{file.name}, on {first['placement']}\n{'':26}{'ngari':>10}{'llama.cpp':>10}")
    rows = [
        (title, median(0, key) / unit, better(median(1, key), median(2, key)) / unit)
        for title, key, unit, better in FIGURES
    ]
    for title, own, other in [*rows, ("Perplexity", first["perplexity"], peers["perplexity"])]:
        print(f"{title:26}{own:10.3f}{other:10.3f}  {own / other:.3f} times")
    print(f"{'First token, s':26}{median(0, 'first_token_s'):10.3f}")
    print(f"{'Bandwidth, GB a second':26}{median(0, 'bandwidth_bytes_per_s') / 1e9:10.3f}")
    print(f"{'Share of it reached':26}{median(0, 'bandwidth_share'):10.3f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="tests/benches/peer/run", description=__doc__)
    parser.add_argument("target", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("files", type=Path, nargs="*", help="by default, two of SmolLM2")
    parser.add_argument("--device", choices=["cpu", "cuda"], default="cpu")
    text = HERE.parents[2] / "docs/development/architecture.md"
    parser.add_argument("--text", type=Path, default=text, help="for the perplexity")
    for name, usual in [("threads", 2), ("prompt", 512), ("generate", 128), ("rounds", 5)]:
        parser.add_argument(f"--{name}", type=int, default=usual, help="%(default)s")
    given = parser.parse_intermixed_args()
    for file in given.files or usual_files(given.target):
        compare(file.resolve(), given)


if __name__ == "__main__":
    main()
