"""Checks of the Jetson itself: GPU, TPM, disk, watchdog, heat and power."""

import os
import re

from .box import Box
from .result import require

LOAD_SECONDS = 120
# Well below where an Orin throttles, to leave room for the GPU and for a warm office.
HOTTEST_CELSIUS = 85
SAMPLE_MIB = 256


def model(box: Box) -> str:
    compatible = "/proc/device-tree/compatible"
    is_orin = box.path(compatible).exists() and "nvidia,tegra234" in box.read(compatible)
    require(is_orin, "this is not a Jetson Orin")
    return box.read("/proc/device-tree/model")


def gpu_devices(box: Box) -> str:
    nodes = []
    for pattern in ("/dev/nvmap", "/dev/nvgpu/igpu0/*", "/dev/dri/renderD*"):
        found = box.find(pattern)
        require(found, f"there is no {pattern}")
        nodes += found
    for node in nodes:
        owner, mode = box.owner(node), node.stat().st_mode & 0o777
        is_private = (owner, mode) == ("ngari-inference", 0o600)
        require(is_private, f"{node} belongs to {owner}, with mode {mode:o}")
    return f"{len(nodes)} device nodes, all for ngari-inference alone"


def gpu_inference(box: Box) -> str:
    box.wait(900, "the model to load", lambda: bool(box.ngari("status")["ready"]))
    require(box.ngari("status")["device"] == "cuda", "the node's model does not run on the GPU")
    # The perplexity takes the prefill's kernels, and the request those of decoding.
    bench = ("bench", "inference", "--context", "512", "--perplexity", __file__, "--device")
    gpu, cpu = box.ngari(*bench, "cuda"), box.ngari(*bench, "cpu")
    both = f"{gpu['perplexity']:.3f} on the GPU and {cpu['perplexity']:.3f} on the CPU"
    require(abs(gpu["perplexity"] / cpu["perplexity"] - 1) < 0.01, f"the perplexity is {both}")
    steps = box.ngari_verdict("ask", "Summarise last week's invoices.").get("steps", [])
    require([step["tool"] for step in steps] == ["invoice_summary"], f"the model planned {steps}")
    prefill, decode = gpu["prefill_tokens_per_s"], gpu["decode_tokens_per_s"]
    return f"{prefill:.0f} tokens a second read and {decode:.1f} written; perplexity {both}"


def tpm(box: Box) -> str:
    driver = box.path("/sys/class/tpm/tpm0/device/driver").resolve(strict=True).name
    require("ftpm" in driver, f"the TPM's driver is {driver}, and not the firmware TPM's")
    require(box.find("/persist/tee/*"), "the TPM keeps no state in /persist/tee")
    measured = box.read("/sys/class/tpm/tpm0/pcr-sha256/7")
    require(measured.strip("0"), "PCR 7 is empty, so the seal does not depend on secure boot")
    box.doctor("tpm")
    box.doctor("key")
    require(box.ngari("status")["sealed"] is True, "the node's key is not sealed")
    return f"the key is sealed by {driver}; PCR 7 is {measured}"


def nvme(box: Box) -> str:
    disk = box.read("/sys/class/nvme/nvme0/model")
    root, options = box.run("findmnt", "-n", "-o", "SOURCE,OPTIONS", "/").split()
    require(root.startswith("/dev/nvme"), f"the root is on {root}")
    require("ro" in options.split(","), "the root is writable")
    data = box.run("findmnt", "-n", "-o", "SOURCE", "/data")
    volume = box.run("cryptsetup", "status", data)
    require("LUKS2" in volume and "/dev/nvme" in volume, "/data is not LUKS2 on the NVMe disk")
    box.doctor("disk")
    read_back(box)
    return f"{disk}: a read-only root, and {SAMPLE_MIB} MiB read back from encrypted /data"


def read_back(box: Box) -> None:
    path, block = box.path("/data/hw-tests-sample"), os.urandom(1 << 20)
    try:
        with path.open("w+b") as file:
            for _ in range(SAMPLE_MIB):
                file.write(block)
            file.flush()
            os.fsync(file.fileno())
            # Or the answer would come from memory.
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
            file.seek(0)
            is_same = all(file.read(len(block)) == block for _ in range(SAMPLE_MIB))
        require(is_same, "the disk gave back other bytes than it was given")
    finally:
        path.unlink(missing_ok=True)


def watchdog(box: Box) -> str:
    identity, state, timeout = (
        box.read(f"/sys/class/watchdog/watchdog0/{name}")
        for name in ("identity", "state", "timeout")
    )
    require("tegra" in identity.lower(), f"watchdog0 is {identity}, and not the board's")
    require(state == "active", f"{identity} is {state}")
    held = [link.readlink().name for link in box.find("/proc/1/fd/*") if link.is_symlink()]
    require({"watchdog", "watchdog0"} & set(held), f"systemd does not feed {identity}")
    return f"{identity} is armed for {timeout} s and fed by systemd; no reset was provoked"


def temperature(box: Box) -> str:
    idle, _ = hottest(box)
    load = f"for _ in $(seq $(nproc)); do timeout {LOAD_SECONDS} sha256sum /dev/zero & done; wait"
    box.run("sh", "-c", load)
    loaded, zone = hottest(box)
    seen = f"{idle:.0f} C, then {loaded:.0f} C in {zone} after {LOAD_SECONDS} s on all cores"
    require(loaded < HOTTEST_CELSIUS, f"{seen}; the limit is {HOTTEST_CELSIUS} C")
    return seen


def hottest(box: Box) -> tuple[float, str]:
    readings = []
    for zone in box.find("/sys/class/thermal/thermal_zone*"):
        try:
            celsius = int((zone / "temp").read_bytes() or b"") / 1000
        except (OSError, ValueError):
            # A zone whose engine is switched off cannot be read.
            continue
        if celsius > 0:
            readings.append((celsius, (zone / "type").read_text().strip()))
    require(readings, "no thermal zone can be read")
    return max(readings)


def power_mode(box: Box) -> str:
    config = box.read("/etc/nvpmodel.conf")
    names = dict(re.findall(r"^< *POWER_MODEL +ID=(\d+) +NAME=([^\s>]+)", config, re.MULTILINE))
    wanted = names[re.findall(r"^< *PM_CONFIG +DEFAULT=(\d+)", config, re.MULTILINE)[0]]
    found = re.findall(r"NV Power Mode: *(\S+)", box.run("nvpmodel", "-q"))
    require(found == [wanted], f"the mode is {' '.join(found) or 'not set'}, and not {wanted}")
    return f"{wanted}, the image's default"
