"""Checks of the node under the board's own kernel and systemd."""

from .box import Box
from .result import require

LAYERS = ("landlock", "seccomp", "no_new_privs", "no_capabilities")
IN_FORCE = {"Seccomp": "2", "NoNewPrivs": "1", "CapEff": "0" * 16, "CapBnd": "0" * 16}


def sandbox(box: Box) -> str:
    modules = box.read("/sys/kernel/security/lsm")
    require("landlock" in modules.split(","), f"the kernel's security modules are {modules}")
    services = box.ngari("status")["services"]
    require(services, "the node names no services")
    users = {"0": "root"}
    for service in services:
        name = service["name"]
        require(service["pid"] and service["sandbox"], f"{name} is not running")
        for layer in LAYERS:
            require(service["sandbox"][layer] is True, f"{name} runs without {layer}")
        # The kernel's word, where it gives one, and not only the node's.
        lines = box.read(f"/proc/{service['pid']}/status").splitlines()
        status = {key: value.strip() for key, _, value in (line.partition(":") for line in lines)}
        for key, wanted in IN_FORCE.items():
            require(status[key] == wanted, f"the kernel gives {name} {key} {status[key]}")
        uid = status["Uid"].split()[0]
        require(uid not in users, f"{name} runs as the same user as {users.get(uid)}")
        users[uid] = name
    return f"{len(services)} services, each as its own user with {', '.join(LAYERS)}"


def frozen_supervisor(box: Box) -> str:
    def supervisor() -> str:
        return box.run("systemctl", "show", "--value", "--property=MainPID", "ngari.service")

    require(is_ready(box), "the node is not ready")
    frozen = supervisor()
    box.run("systemctl", "kill", "--kill-whom=main", "--signal=STOP", "ngari.service")
    try:
        box.wait(240, "a new supervisor", lambda: supervisor() not in (frozen, "0"))
    finally:
        if supervisor() == frozen:
            box.run("systemctl", "kill", "--kill-whom=main", "--signal=CONT", "ngari.service")
    box.wait(600, "the node to be ready again", lambda: is_ready(box))
    return "systemd replaced a frozen supervisor, and the node became ready"


def is_ready(box: Box) -> bool:
    return box.ngari("status")["ready"] is True
