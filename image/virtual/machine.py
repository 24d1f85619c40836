"""The emulated board: QEMU with NVMe, a TPM, a GPIO chip and a display. This is its bootloader too."""

import json
import re
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import build

T = TypeVar("T")
# Only a box that hangs takes this long.
PATIENCE = 400
BUTTON_LINE, LED_LINE = 2, 1
GPIO_DATA = 0x090303FC


def eventually(
    what: str, check: Callable[[], T | None], pause: float = 0.5, patience: float = PATIENCE
) -> T:
    deadline = time.monotonic() + patience
    while not (value := check()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"gave up waiting until {what}")
        time.sleep(pause)
    return value


class Port:
    """A socket of QEMU's that speaks in lines."""

    def __init__(self, path: Path) -> None:
        self.socket = socket.socket(socket.AF_UNIX)
        eventually(f"{path.name} listens", lambda: self.socket.connect_ex(str(path)) == 0, 0.05)
        self.socket.settimeout(PATIENCE)
        self.lines = self.socket.makefile(errors="replace")

    def send(self, line: str) -> None:
        self.socket.sendall(f"{line}\n".encode())

    def receive(self) -> str:
        if not (line := self.lines.readline()):
            raise ConnectionError("the box is off")
        return line


class Machine:
    """`folder` holds all that outlasts a power cut. `mail_port` is reached as 10.0.2.100:465.

    The box's listeners are reached on `console_port` and `a2a_port` of loopback.
    """

    def __init__(self, folder: Path, mail_port: int | None = None) -> None:
        self.folder, self.mail_port = folder, mail_port
        self.disk, self.mebibytes = folder / "disk", 2048
        self.processes: list[subprocess.Popen[bytes]] = []
        self.sockets = tempfile.TemporaryDirectory()
        anywhere = ("127.0.0.1", 0)
        with socket.create_server(anywhere) as one, socket.create_server(anywhere) as other:
            self.console_port: int = one.getsockname()[1]
            self.a2a_port: int = other.getsockname()[1]

    def active_slot(self) -> str:
        with self.disk.open("rb") as disk:
            disk.seek(build.FIRMWARE_AT)
            return disk.read(1).decode()

    def power_on(self, slot: str | None = None, tpm: str | None = "tpm") -> None:
        """A `slot` overrides the active one. `tpm` names a chip, which is made at its first use."""
        self.cut_power()
        here = Path(self.sockets.name)
        for old in here.iterdir():
            old.unlink()
        label = {"A": "APP", "B": "APP_b"}[slot or self.active_slot()]
        relay = f",guestfwd=tcp:10.0.2.100:465-cmd:nc 127.0.0.1 {self.mail_port}"
        ports = {self.console_port: 7420, self.a2a_port: 7421}
        inward = ",".join(f"hostfwd=tcp:127.0.0.1:{ours}-:{its}" for ours, its in ports.items())
        options = [
            ("-machine", "virt"),
            ("-accel", "tcg"),
            ("-cpu", "cortex-a76"),
            ("-smp", "2"),
            ("-m", str(self.mebibytes)),
            ("-display", "none"),
            ("-action", "reboot=shutdown"),
            ("-kernel", str(build.KERNEL)),
            ("-append", f"root=PARTLABEL={label} {COMMAND_LINE}"),
            ("-drive", f"id=disk,file={self.disk},format=raw,if=none,cache=unsafe"),
            ("-device", "nvme,drive=disk,serial=ngari"),
            ("-device", "virtio-rng-pci"),
            ("-device", "pcie-root-port,id=socket,chassis=1"),
            ("-netdev", f"user,id=net,restrict=on,{inward}{relay if self.mail_port else ''}"),
            ("-device", "virtio-net-pci,netdev=net,romfile="),
            ("-chardev", f"file,id=console,path={self.folder}/console,append=on"),
            ("-serial", "chardev:console"),
            ("-serial", f"file:{self.folder}/display"),
            ("-chardev", f"socket,id=shell,path={here}/shell,server=on,wait=off"),
            ("-device", "virtio-serial-pci"),
            ("-device", "virtserialport,chardev=shell,name=shell"),
            ("-qmp", f"unix:{here}/monitor,server=on,wait=off"),
            ("-qtest", f"unix:{here}/pins,server=on,wait=off"),
            ("-qtest-log", "none"),
        ]
        if (self.folder / "files").exists():
            options.append(("-drive", f"file={self.folder}/files,format=raw,if=virtio,readonly=on"))
        if tpm:
            (self.folder / tpm).mkdir(exist_ok=True)
            chip = [f"--tpmstate=dir={self.folder / tpm}", f"--ctrl=type=unixio,path={here}/tpm"]
            self.processes.append(subprocess.Popen(["swtpm", "socket", "--tpm2", *chip]))
            eventually("the TPM listens", (here / "tpm").exists, 0.05)
            options += [
                ("-chardev", f"socket,id=chip,path={here}/tpm"),
                ("-tpmdev", "emulator,id=tpm,chardev=chip"),
                ("-device", "tpm-tis-device,tpmdev=tpm"),
            ]
        words = [word for option in options for word in option]
        self.processes.append(subprocess.Popen(["qemu-system-aarch64", "-nodefaults", *words]))
        self.monitor, self.pins, self.port = (Port(here / n) for n in ("monitor", "pins", "shell"))

        self.command("qmp_capabilities")
        parts = self.command("qom-list", path="/machine/unattached")
        self.gpio = next(part["name"] for part in parts if part["type"] == "child<pl061>")
        self.hold_button(False)
        self.answer()

    def cut_power(self) -> None:
        while self.processes:
            process = self.processes.pop()
            process.kill()
            process.wait()

    def is_on(self) -> bool:
        return bool(self.processes) and self.processes[-1].poll() is None

    def come_back(self, slot: str | None = None) -> None:
        """Waits for the box to restart by itself, and boots it."""
        eventually("the box restarts", lambda: not self.is_on())
        self.power_on(slot)

    def command(self, name: str, **arguments: object) -> list[dict[str, Any]]:
        self.monitor.send(json.dumps({"execute": name, "arguments": arguments}))
        while "return" not in (reply := json.loads(self.monitor.receive())):
            if "error" in reply:
                raise RuntimeError(reply["error"])
        return list(reply["return"])

    def plug_in(self, stick: Path) -> None:
        """One stick in each boot."""
        drive: dict[str, object] = {"node-name": "stick", "read-only": True}
        self.command("blockdev-add", driver="file", filename=str(stick), **drive)
        self.command("device_add", driver="virtio-blk-pci", drive="stick", bus="socket")

    def answer(self) -> tuple[int, str]:
        output = ""
        while "\x1e" not in output:
            output += self.port.receive()
        output, status = output.split("\x1e")
        return int(status), output

    def shell(self, line: str) -> tuple[int, str]:
        """As root in the box."""
        self.port.send(line)
        return self.answer()

    def hold_button(self, down: bool) -> None:
        line = f"/machine/unattached/{self.gpio} unnamed-gpio-in {BUTTON_LINE}"
        self.pins.send(f"set_irq_in {line} {int(not down)}")
        self.pins.receive()

    def press(self, seconds: float) -> None:
        self.hold_button(True)
        time.sleep(seconds)
        self.hold_button(False)

    def is_lit(self) -> bool:
        self.pins.send(f"readl {GPIO_DATA:#x}")
        return bool(int(self.pins.receive().split()[1], 16) >> LED_LINE & 1)

    def display(self) -> list[str]:
        """The last text that was written after a move to the start of each row."""
        sent = (self.folder / "display").read_bytes()[-1024:]
        rows = dict(re.findall(rb"\xfe\x47\x01([\x01-\x04])([ -~]{20})", sent))
        return [text.decode() for _, text in sorted(rows.items())]


COMMAND_LINE = (
    "ro rootwait console=ttyAMA0 quiet panic=-1 mitigations=off module_blacklist=gpio_keys "
    "systemd.firstboot=no systemd.journald.max_level_console=notice "
    "systemd.journald.forward_to_console=1 systemd.default_timeout_start_sec=300"
)
