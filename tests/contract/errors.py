"""Judges every refusal that the walk met, and looks for secrets in the vault."""

from checks import Failure, check, each, need
from wire import Reply
from world import World


def structured(reply: Reply) -> bool:
    try:
        body = reply.json
    except Failure:
        return False
    return all(isinstance(body.get(key), str) and body[key] for key in ("code", "nextAction"))


@each({str(status): status for status in (400, 401, 403, 404, 409, 410, 428)})
def refusals_carry_code_and_next_action(w: World, status: int) -> None:
    met = [reply for reply in w.server.refusals if reply.status == status]
    need(met, f"some {status} in the walk", "none")
    if bare := [reply for reply in met if not structured(reply)]:
        first = f"{bare[0].request} {bare[0]}"
        need(False, "code and nextAction", f"{len(bare)} of {len(met)} without, first {first}")


@check
def server_never_broke(w: World) -> None:
    broken = sorted({reply.request for reply in w.server.refusals if reply.status >= 500})
    need(not broken, "no 5xx", f"some from {broken}")


@check
def refusals_do_not_say_where_the_vault_is(w: World) -> None:
    for reply in w.server.refusals:
        reply.lacks(str(w.vault))


@check
def vault_holds_no_secret(w: World) -> None:
    # A short password could be an ordinary word of some note.
    secrets = [secret.encode() for secret in w.server.secrets if len(secret) >= 16]
    for file in w.vault.rglob("*"):
        if file.is_file():
            content = file.read_bytes()
            need(not any(secret in content for secret in secrets), "no raw secret", file.name)
