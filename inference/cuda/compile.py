"""Compiles the kernels to `kernels.ptx`, and assembles that for the Orin. It needs no GPU.

The PTX is committed, so that building ngari takes no CUDA toolkit. After `tests/run setup`:

    target/test-tools/python/bin/python inference/cuda/compile.py [--check]
"""

import argparse
import ctypes
import re
import subprocess
import sys
import sysconfig
from pathlib import Path

HERE = Path(__file__).resolve().parent
PTX = HERE / "kernels.ptx"
TOOLS = Path(sysconfig.get_path("purelib")) / "nvidia"


def compile_kernels() -> bytes:
    nvrtc = ctypes.CDLL(str(TOOLS / "cuda_nvrtc/lib/libnvrtc.so.12"))
    program, source = ctypes.c_void_p(), (HERE / "kernels/all.cu").read_bytes()
    nvrtc.nvrtcCreateProgram(ctypes.byref(program), source, b"all.cu", 0, None, None)
    # compute_80 runs on the Orin, and on every later GPU.
    options = [
        b"-arch=compute_80",
        b"-std=c++17",
        b"-default-device",
        b"-I" + bytes(HERE / "kernels"),
    ]
    array = (ctypes.c_char_p * len(options))(*options)
    failed = nvrtc.nvrtcCompileProgram(program, len(options), array)

    def result(kind: str) -> bytes:
        size = ctypes.c_size_t()
        nvrtc[f"nvrtcGet{kind}Size"](program, ctypes.byref(size))
        text = ctypes.create_string_buffer(size.value)
        nvrtc[f"nvrtcGet{kind}"](program, text)
        return text.value

    if failed or result("ProgramLog"):
        sys.exit(result("ProgramLog").decode())
    return result("PTX").rstrip() + b"\n"


def assemble() -> None:
    """A kernel that keeps values in memory for want of registers counts as a failure."""
    command = [TOOLS / "cuda_nvcc/bin/ptxas", "-arch=sm_87", "-v", "-o", Path("/dev/stdout"), PTX]
    done = subprocess.run([str(word) for word in command], capture_output=True, check=False)
    report = done.stderr.decode()
    pattern = r"properties for (\w+)\s+(\d+) bytes stack frame.*?Used (\d+) registers"
    kernels = re.findall(pattern, report, re.DOTALL)
    if done.returncode or not kernels or any(stack != "0" for _, stack, _ in kernels):
        sys.exit(report)
    for name, _, registers in sorted(kernels):
        print(f"sm_87: {name}, {registers} registers")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="fail if kernels.ptx is out of date")
    check, ptx = parser.parse_args().check, compile_kernels()
    if not check:
        PTX.write_bytes(ptx)
    elif PTX.read_bytes() != ptx:
        sys.exit("kernels.ptx is out of date. Run inference/cuda/compile.py.")
    assemble()


if __name__ == "__main__":
    main()
