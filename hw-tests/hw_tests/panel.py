"""The check of the button, the LED and the display, which takes a person."""

import json

from .box import Box
from .result import NotRun, require

PRESS_SECONDS = 60


def panel(box: Box) -> str:
    for part in ("button", "led", "display"):
        box.doctor(part)
    if not box.has_operator():
        raise NotRun("it needs a person at a terminal")
    decide(box, "Hold the button for three seconds.", "denied")
    decide(box, "Press the button briefly.", "done")
    return "the operator saw the LED and the recipient; a long press denied, a short one sent"


def decide(box: Box, instruction: str, wanted: str) -> None:
    mail = {"to": "me", "subject": "Hardware test", "body": instruction}
    approval = box.ngari("tool", "send_email", json.dumps(mail))["approval_id"]

    def state() -> str:
        return str(box.ngari("approvals", "show", approval)["state"])

    try:
        require(box.ask("Does the LED signal that a mail waits?"), "the LED did not signal")
        require(
            box.ask("Wait for the last page. Was your whole address shown?"),
            "the display did not show it",
        )
        require(state() == "pending", f"the mail was {state()} before any press")
        box.tell(instruction)
        box.wait(PRESS_SECONDS, "a press", lambda: state() not in ("pending", "sending"))
        require(state() == wanted, f"the mail is {state()}, and should be {wanted}")
    finally:
        if state() == "pending":
            box.call("ngari", "approvals", "deny", approval)
