"""One participant as a command that prints one JSON object, for other tests to drive.

python participant.py ORIGIN FINGERPRINT FOLDER COMMAND [ARGS]

A failure prints `error` and `message` instead, and exits with 1. `verify-archive` is offline: it
uses neither ORIGIN nor FOLDER.
"""

import argparse
import http.client
import json
import os
import sys
from pathlib import Path

from admission import Applicant
from archive import export, verify
from custody import Custody
from ledger import Account
from messaging import Messenger
from transport import Refused, Transport
from wire import Invalid, Json, from_base64, to_base64, transaction_id

COMMANDS = {
    "apply": [],
    "enrol": [],
    "claim": [],
    "balance": [],
    "transfer": ["to", "amount"],
    "receipt": ["txid"],
    "send": ["to", "text"],
    "send-undecryptable": ["to"],
    "inbox": [],
    "export": ["file"],
    "verify-archive": ["file", "identity"],
}


def undecryptable(messenger: Messenger, to: str) -> Json:
    """A properly signed message with noise in place of the recipient's box."""
    message = messenger.compose(to, "Nobody will read this.")
    sealed = message["data"]["encrypted"]
    noise = os.urandom(len(from_base64(sealed["recipient_box"], "a box")))
    sealed["recipient_box"] = to_base64(noise)
    return messenger.account.signer.signed(message)


def collect(messenger: Messenger) -> Json:
    """Saves and acknowledges what it can read. The rest is listed apart, and stays pending."""
    readable: list[Json] = []
    unreadable: list[Json] = []
    for item in list(messenger.items()):
        if item.text is None:
            unreadable.append({"from": item.sender, "id": item.id, "error": item.decryption_error})
            continue
        readable.append({"from": item.sender, "text": item.text})
        messenger.custody.save(f"received-{item.id}", readable[-1])
        messenger.acknowledge(item.id)
    return {"items": readable, "undecryptable": unreadable}


def summary(certificate: Json) -> Json:
    proposal = certificate["proposal"]
    return {
        "txid": transaction_id(proposal["transaction"]),
        "height": proposal["height"],
        "handovers": len(certificate["membership"]),
    }


def run(args: argparse.Namespace) -> Json:
    if args.command == "verify-archive":
        return verify(Path(args.file), args.fingerprint, args.identity)
    applicant = Applicant(Transport(args.origin), args.fingerprint, Custody(args.folder))
    if args.command == "apply":
        who = {"public_key": applicant.signer.public, "identity": applicant.identity}
        return who | {"status": applicant.apply()}
    account = Account.of(applicant)
    match args.command:
        case "enrol":
            account.register()
            messenger = Messenger(account)
            messenger.publish_key()
            return {"identity": account.id, "encryption_key": messenger.key_of(account.id)}
        case "claim":
            return summary(account.claim())
        case "balance":
            return {"amount": account.balance()}
        case "transfer":
            return summary(account.transfer(args.to, args.amount))
        case "receipt":
            return summary(account.receipt(args.txid))
        case "export":
            return export(Messenger(account), Path(args.file))
        case "send":
            return Messenger(account).send(args.to, args.text)
        case "send-undecryptable":
            messenger = Messenger(account)
            return messenger.deliver(undecryptable(messenger, args.to))
        case _:
            return collect(Messenger(account))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("origin")
    parser.add_argument("fingerprint")
    parser.add_argument("folder", type=Path)
    commands = parser.add_subparsers(dest="command", required=True)
    for command, names in COMMANDS.items():
        subparser = commands.add_parser(command)
        for name in names:
            subparser.add_argument(name, type=int if name == "amount" else str)
    try:
        print(json.dumps(run(parser.parse_args())))
    except Refused as refusal:
        failure = {"error": refusal.code, "message": str(refusal), "status": refusal.status}
    except Invalid as error:
        failure = {"error": "NOT_VERIFIED", "message": str(error)}
    except (FileExistsError, FileNotFoundError) as error:
        failure = {"error": "WRONG_FILE", "message": str(error)}
    except (OSError, http.client.HTTPException) as error:
        failure = {"error": "NO_ANSWER", "message": str(error)}
    else:
        return 0
    print(json.dumps(failure))
    return 1


if __name__ == "__main__":
    sys.exit(main())
