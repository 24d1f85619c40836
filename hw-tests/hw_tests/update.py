"""The check of updates: an unhealthy one must roll back, and then a good one must stay.

That takes three restarts. Each boot runs the step that the boot before it wrote down.
"""

import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from .box import Box, Json
from .node import is_ready
from .result import Failed, require

GOOD_BUNDLE = "/data/hw-tests-good.raucb"
# ngari-trial.timer's 15 minutes, and some to spare.
TRIAL_SECONDS = 20 * 60


class Restarting(Exception):
    """The box is going down, and the next boot carries on."""


@dataclass
class Progress:
    step: str
    boot: str
    home_slot: str
    node_id: str


class Update:
    def __init__(self, box: Box, save: Callable[[Progress], None]) -> None:
        self.box, self.save = box, save

    def start(self, good: Path, unhealthy: Path) -> str:
        require(is_ready(self.box), "the node is not ready")
        progress = Progress("", "", self.slot(), self.box.ngari("status")["node_id"])
        # A USB stick would not be mounted again after a restart.
        shutil.copyfile(good, self.box.path(GOOD_BUNDLE))
        return self.install(unhealthy, progress, then="unhealthy")

    def resume(self, progress: Progress) -> str:
        require(progress.boot != self.boot(), "the box did not restart")
        steps = {"unhealthy": self.in_unhealthy, "back": self.gone_back, "good": self.in_good}
        return steps[progress.step](progress)

    def in_unhealthy(self, progress: Progress) -> str:
        # Without this, a slot that never boots would look like a rollback.
        require(self.slot() != progress.home_slot, "the unhealthy system never booted")
        self.note(progress, "back")
        self.box.tell("This is the unhealthy system. It should go back by itself in 15 minutes.")
        return self.await_restart(TRIAL_SECONDS)

    def gone_back(self, progress: Progress) -> str:
        require(self.slot() == progress.home_slot, "the box did not leave the unhealthy system")
        self.settle(progress, "failed")
        return self.install(self.box.path(GOOD_BUNDLE), progress, then="good")

    def in_good(self, progress: Progress) -> str:
        slot = self.slot()
        require(slot != progress.home_slot, "the good system did not boot")
        status = self.settle(progress, "confirmed")
        return (
            f"an unhealthy update went back to slot {progress.home_slot}; then {status['version']} "
            f"was confirmed in slot {slot}; the node's id and log held"
        )

    def install(self, bundle: Path, progress: Progress, then: str) -> str:
        approval = self.box.ngari("update", "install", str(bundle))["approval_id"]
        self.note(progress, then)
        self.box.tell(f"Installing {bundle}. The box restarts by itself, and the test goes on.")
        # The restart may cut the answer off, so only a node that says it failed is believed.
        self.box.call("ngari", "approvals", "approve", approval)
        try:
            state = self.box.ngari("approvals", "show", approval)["state"]
        except Failed:
            state = "sending"
        require(state in ("sending", "done"), f"the installation of {bundle} is {state}")
        return self.await_restart(TRIAL_SECONDS)

    def await_restart(self, seconds: int) -> str:
        def is_stopping() -> bool:
            return self.box.call("systemctl", "is-system-running").stdout.strip() == "stopping"

        self.box.wait(seconds, "the box to restart by itself", is_stopping)
        raise Restarting

    def settle(self, progress: Progress, wanted: str) -> Json:
        def status() -> Json:
            return self.box.ngari_verdict("update", "status")

        def is_settled() -> bool:
            return is_ready(self.box) and status().get("state") in ("confirmed", "failed")

        self.box.wait(TRIAL_SECONDS, "the node to report on the update", is_settled)
        settled = status()
        require(settled["state"] == wanted, f"the update is {settled['state']}, and not {wanted}")
        require(self.box.ngari("status")["node_id"] == progress.node_id, "the node's id changed")
        self.box.ngari("audit", "verify")
        return settled

    def note(self, progress: Progress, step: str) -> None:
        self.save(Progress(step, self.boot(), progress.home_slot, progress.node_id))

    def slot(self) -> str:
        # Not the node's word, as the unhealthy system has no node.
        return self.box.run("/usr/libexec/ngari/boot-backend", "get-current")

    def boot(self) -> str:
        return self.box.read("/proc/sys/kernel/random/boot_id")
