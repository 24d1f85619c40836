"""Checks the Jetson that it runs on, and writes a report."""

import argparse
from collections.abc import Callable
from functools import partial
from pathlib import Path

from . import board, node, panel
from .box import Box
from .report import Report
from .result import NOT_RUN, PASSED, Result, judge
from .update import GOOD_BUNDLE, Restarting, Update

ON_THE_BOX = Path("/persist/hw-tests")
RESTARTING = 4
CHECKS: dict[str, Callable[[Box], str]] = {
    "panel": panel.panel,
    "gpu-devices": board.gpu_devices,
    "gpu-inference": board.gpu_inference,
    "tpm": board.tpm,
    "nvme": board.nvme,
    "sandbox": node.sandbox,
    "board-watchdog": board.watchdog,
    "frozen-supervisor": node.frozen_supervisor,
    "power-mode": board.power_mode,
    "temperature": board.temperature,
}


def start(box: Box, report: Report, bundles: list[Path] | None) -> None:
    report.progress.unlink(missing_ok=True)
    machine = judge("board", partial(board.model, box))
    report.add(machine)
    is_jetson = machine.state == PASSED
    # So that a run that is cut short still lists every check.
    for name in [*CHECKS, "update"]:
        report.add(Result(name, NOT_RUN, "not finished" if is_jetson else "it needs a Jetson"))
    if not is_jetson:
        return
    for name, check in CHECKS.items():
        box.tell(f"Checking {name}")
        report.add(judge(name, partial(check, box)))
    if bundles:
        step_update(box, report, partial(Update(box, report.save_progress).start, *bundles))
    else:
        report.add(Result("update", NOT_RUN, "it needs --bundles"))


def resume(box: Box, report: Report) -> None:
    step_update(box, report, partial(Update(box, report.save_progress).resume, report.load()))


def step_update(box: Box, report: Report, step: Callable[[], str]) -> None:
    report.add(judge("update", step))
    report.progress.unlink(missing_ok=True)
    box.path(GOOD_BUNDLE).unlink(missing_ok=True)


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="Exits with 0 if all passed, 1 if any failed, 3 if none failed but some were not "
        "run, and 4 if the box is restarting.",
    )
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument(
        "--bundles",
        nargs=2,
        type=lambda name: Path(name).absolute(),
        metavar=("GOOD", "UNHEALTHY"),
        help="also test an update and a rollback, which restarts the box three times",
    )
    mode.add_argument("--resume", action="store_true", help="go on after a restart")
    mode.add_argument(
        "--report", type=Path, metavar="FOLDER", help=f"where to write, if not {ON_THE_BOX}"
    )
    options = parser.parse_args()
    for bundle in options.bundles or []:
        if not bundle.is_file():
            parser.error(f"there is no bundle at {bundle}")
    if not options.report and not ON_THE_BOX.parent.is_mount():
        parser.error(f"{ON_THE_BOX.parent} is not mounted. Give --report a folder.")
    if options.resume and not Report(ON_THE_BOX).progress.exists():
        parser.error("no test is under way")
    return options


def main() -> int:
    options = arguments()
    box, report = Box(), Report(options.report or ON_THE_BOX)
    try:
        if options.resume:
            resume(box, report)
        else:
            start(box, report, options.bundles)
    except Restarting:
        return RESTARTING
    print(report.text())
    return report.exit_status()
