"""Holds the checks against a pretended box. It touches no device and runs no program."""

import json
import tempfile
import unittest
from pathlib import Path
from subprocess import CompletedProcess
from unittest.mock import patch

from hw_tests import board, command
from hw_tests.box import Box, Json
from hw_tests.node import LAYERS
from hw_tests.report import Report
from hw_tests.result import FAILED, NOT_RUN, PASSED, judge
from hw_tests.update import Restarting

CONFINED = f"Uid:\t702\nSeccomp:\t2\nNoNewPrivs:\t1\nCapEff:\t{0:016}\nCapBnd:\t{0:016}"
FILES = {
    "/data/good": "good",
    "/data/unhealthy": "unhealthy",
    "/dev/dri/renderD128": "",
    "/dev/nvgpu/igpu0/ctrl": "",
    "/dev/nvmap": "",
    "/dev/watchdog0": "",
    "/etc/nvpmodel.conf": "< POWER_MODEL ID=1 NAME=25W >\n< PM_CONFIG DEFAULT=1 >",
    "/persist/tee/0": "",
    "/proc/7/status": CONFINED,
    "/proc/device-tree/compatible": "nvidia,p3767-0005\0nvidia,tegra234\0",
    "/proc/device-tree/model": "A pretended Orin\0",
    "/proc/sys/kernel/random/boot_id": "0",
    "/sys/class/nvme/nvme0/model": "A pretended disk",
    "/sys/class/thermal/thermal_zone0/temp": "51000",
    "/sys/class/thermal/thermal_zone0/type": "cpu-thermal",
    "/sys/class/tpm/tpm0/pcr-sha256/7": "0A",
    "/sys/class/watchdog/watchdog0/identity": "Tegra WDT",
    "/sys/class/watchdog/watchdog0/state": "active",
    "/sys/class/watchdog/watchdog0/timeout": "120",
    "/sys/kernel/security/lsm": "capability,landlock",
    "/sys/optee-ftpm": "",
}
LINKS = {"/proc/1/fd/9": "/dev/watchdog0", "/sys/class/tpm/tpm0/device/driver": "/sys/optee-ftpm"}


class Empty(Box):
    """No files, no programs and nobody there."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.calls: list[str] = []

    def call(self, *command: str) -> CompletedProcess[str]:
        self.calls.append(" ".join(command).removesuffix(" --json"))
        answer = self.answer(self.calls[-1])
        if answer is None:
            return CompletedProcess(command, 127, "", "not found")
        output = answer if isinstance(answer, str) else json.dumps(answer)
        return CompletedProcess(command, 0, output, "")

    def answer(self, line: str) -> str | Json | None:
        return None

    def sleep(self, seconds: int) -> None:
        pass

    def tell(self, text: str) -> None:
        pass

    def has_operator(self) -> bool:
        return False


class Orin(Empty):
    """A box on which everything works, until a test breaks it."""

    def __init__(self, root: Path) -> None:
        super().__init__(root)
        for name, content in FILES.items():
            self.write(name, content)
        for name, target in LINKS.items():
            self.path(name).parent.mkdir(parents=True)
            self.path(name).symlink_to(self.path(target))
        self.slot, self.update, self.approval, self.staged = "A", "idle", "", ""
        self.node_id, self.supervisor = "first", 1
        self.device, self.perplexity = "cuda", [9.0, 9.05]
        self.switches = self.rolls_back = self.feels_presses = self.replaces = self.attended = True

    def write(self, name: str, content: str) -> None:
        self.path(name).parent.mkdir(parents=True, exist_ok=True)
        self.path(name).write_text(content)
        self.path(name).chmod(0o600)

    def restart(self) -> None:
        boot = "/proc/sys/kernel/random/boot_id"
        self.write(boot, self.read(boot) + "0")
        if self.update == "trial" or not self.switches:
            self.slot, self.update = "A", "failed"
        else:
            self.slot, self.update = "B", "confirmed" if self.staged == "good" else "trial"

    def owner(self, path: Path) -> str:
        return "ngari-inference"

    def has_operator(self) -> bool:
        return self.attended

    def ask(self, question: str) -> bool:
        return True

    def tell(self, text: str) -> None:
        if "the button" in text and self.feels_presses:
            self.approval = "denied" if text.startswith("Hold") else "done"

    def answer(self, line: str) -> str | Json | None:
        if line.startswith("ngari update install"):
            self.staged = Path(line.split()[-1]).read_text()
        if line.startswith(("ngari tool", "ngari update install")):
            self.approval = "pending"
        if line.startswith(("ngari approvals approve", "ngari approvals deny")):
            self.approval = "done" if "approve" in line else "denied"
        if "--signal=STOP" in line and self.replaces:
            self.supervisor += 1
        service = {"name": "agent", "pid": 7, "sandbox": dict.fromkeys(LAYERS, True)}
        status = {"ready": True, "sealed": True, "node_id": self.node_id, "services": [service]}
        rates = {"prefill_tokens_per_s": 1, "decode_tokens_per_s": 1}
        parts = ("tpm", "key", "disk", "button", "led", "display")
        is_stuck = self.update == "trial" and not self.rolls_back
        answers: dict[str, str | Json] = {
            "/usr/libexec/ngari/boot-backend": self.slot,
            "cryptsetup status": "type: LUKS2\ndevice: /dev/nvme0n1p18",
            "findmnt -n -o SOURCE /data": "/dev/mapper/ngari-data",
            "findmnt": "/dev/nvme0n1p1 ro,relatime",
            "ngari doctor": {"checks": [{"name": it, "state": "ok", "detail": ""} for it in parts]},
            "ngari ask": {"steps": [{"tool": "invoice_summary"}]},
            "ngari bench": {"perplexity": self.perplexity[line.endswith("cuda")], **rates},
            "ngari status": {"device": self.device, **status},
            "ngari update status": {"state": self.update, "version": "1.0.0"},
            "ngari": {"approval_id": "1", "state": self.approval},
            "nvpmodel -q": "NV Power Mode: 25W\n1",
            "sh -c": "",
            "systemctl is-system-running": "running" if is_stuck else "stopping",
            "systemctl": str(self.supervisor),
        }
        return next((it for start, it in answers.items() if line.startswith(start)), None)


class Checks(unittest.TestCase):
    def setUp(self) -> None:
        self.enterContext(patch.object(board, "SAMPLE_MIB", 1))
        self.box = Orin(self.folder())

    def folder(self) -> Path:
        return Path(self.enterContext(tempfile.TemporaryDirectory()))

    def states(self, box: Empty, node_id_changes: bool = False) -> dict[str, str]:
        folder = self.folder()
        for boot in range(4):
            report = Report(folder)
            try:
                if boot == 0:
                    command.start(
                        box, report, [box.path("/data/good"), box.path("/data/unhealthy")]
                    )
                else:
                    command.resume(box, report)
                break
            except Restarting:
                self.assertEqual(report.results["update"].state, NOT_RUN)
                self.box.restart()
                self.box.node_id += "'" * node_id_changes
        self.assertFalse(report.progress.exists())
        states = {it["name"]: it["state"] for it in json.loads(report.file.read_text())["checks"]}
        self.assertEqual(report.exit_status() == 0, set(states.values()) == {PASSED})
        return states

    def test_a_sound_box_passes_all(self) -> None:
        self.assertEqual(set(self.states(self.box).values()), {PASSED})

    def test_a_model_on_the_cpu_or_a_gpu_that_computes_otherwise_fails(self) -> None:
        self.box.device = "cpu"
        self.assertEqual(self.state_of("gpu-inference", self.box), FAILED)
        self.box.device, self.box.perplexity = "cuda", [9.0, 9.2]
        self.assertEqual(self.state_of("gpu-inference", self.box), FAILED)

    def test_on_another_machine_nothing_is_run(self) -> None:
        box = Empty(self.folder())
        states = self.states(box)
        self.assertEqual(states.pop("board"), FAILED)
        self.assertEqual(set(states.values()), {NOT_RUN})
        self.assertEqual(box.calls, [])

    def test_missing_hardware_passes_no_check(self) -> None:
        box = Empty(self.folder())
        box.path("/proc").mkdir()
        box.path("/proc/device-tree").symlink_to(self.box.path("/proc/device-tree"))
        passed = [name for name, state in self.states(box).items() if state == PASSED]
        self.assertEqual(passed, ["board"])

    def test_each_fault_fails_its_check(self) -> None:
        for name, file, content in [
            ("board-watchdog", "/sys/class/watchdog/watchdog0/identity", "Software Watchdog"),
            ("board-watchdog", "/sys/class/watchdog/watchdog0/state", "inactive"),
            ("power-mode", "/etc/nvpmodel.conf", FILES["/etc/nvpmodel.conf"].replace("25", "7")),
            ("sandbox", "/proc/7/status", CONFINED.replace("702", "0")),
            ("sandbox", "/proc/7/status", CONFINED.replace("Seccomp:\t2", "Seccomp:\t0")),
            ("sandbox", "/sys/kernel/security/lsm", "capability"),
            ("temperature", "/sys/class/thermal/thermal_zone0/temp", "97000"),
            ("temperature", "/sys/class/thermal/thermal_zone0/temp", "-256000"),
            ("tpm", "/sys/class/tpm/tpm0/pcr-sha256/7", "0000"),
        ]:
            with self.subTest(name, content=content):
                box = Orin(self.folder())
                box.write(file, content)
                self.assertEqual(self.state_of(name, box), FAILED)

    def state_of(self, name: str, box: Box) -> str:
        return judge(name, lambda: command.CHECKS[name](box)).state

    def test_a_gpu_that_others_can_open_fails(self) -> None:
        self.box.path("/dev/nvmap").chmod(0o660)
        self.assertEqual(self.state_of("gpu-devices", self.box), FAILED)

    def test_a_dead_button_fails_and_leaves_no_mail_waiting(self) -> None:
        self.box.feels_presses = False
        self.assertEqual(self.state_of("panel", self.box), FAILED)
        self.assertEqual(self.box.approval, "denied")

    def test_the_panel_is_not_run_without_a_person(self) -> None:
        self.box.attended = False
        self.assertEqual(self.state_of("panel", self.box), NOT_RUN)

    def test_a_supervisor_that_stays_frozen_fails_and_is_thawed(self) -> None:
        self.box.replaces = False
        self.assertEqual(self.state_of("frozen-supervisor", self.box), FAILED)
        self.assertIn("--signal=CONT", self.box.calls[-1])

    def test_a_slot_that_never_boots_is_no_rollback(self) -> None:
        self.box.switches = False
        self.assertEqual(self.states(self.box)["update"], FAILED)

    def test_a_box_that_stays_unhealthy_fails(self) -> None:
        self.box.rolls_back = False
        self.assertEqual(self.states(self.box)["update"], FAILED)

    def test_an_update_that_loses_the_node_fails(self) -> None:
        self.assertEqual(self.states(self.box, node_id_changes=True)["update"], FAILED)


if __name__ == "__main__":
    unittest.main()
