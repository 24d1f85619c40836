"""Whose word counts: the genesis, quorums, handovers and commit certificates."""

from dataclasses import dataclass

from authority import check_envelope
from wire import (
    CONSENSUS,
    LEDGER,
    MEMBERSHIP,
    Json,
    array,
    check_signature,
    digest,
    exactly,
    hexadecimal,
    integer,
    mapping,
    require,
    transaction_id,
)

SEATS = 4
QUORUM = 3
MOST_HANDOVERS = 16
PROFILE = {
    "version": LEDGER,
    "history": "a2a.sequenced-history/1",
    "consensus": CONSENSUS,
    "environment": "testnet",
    "membership": MEMBERSHIP,
}


@dataclass(frozen=True)
class Network:
    id: str
    founders: list[str]
    faucet_amount: int


def _seats(value: object) -> list[str]:
    keys = [hexadecimal(key, "a validator") for key in array(value, "the validators")]
    require(len(keys) == len(set(keys)) == SEATS, "a committee needs four distinct keys")
    return keys


def check_genesis(value: object, fingerprint: str) -> Network:
    genesis = mapping(value, "the genesis")
    require(digest(genesis) == fingerprint, "the genesis does not match the fingerprint")
    for name, wanted in PROFILE.items():
        require(genesis.get(name) == wanted, f"the genesis has an unsupported {name}")
    amount = integer(mapping(genesis.get("faucet"), "the faucet").get("amount"), "its amount", 1)
    return Network(fingerprint, _seats(genesis.get("validators")), amount)


def check_quorum(votes: object, body: Json, committee: list[str]) -> None:
    voters: set[str] = set()
    for entry in array(votes, "the votes"):
        vote = exactly(entry, "validator signature", "a vote")
        require(vote["validator"] in committee, "a vote comes from outside the committee")
        check_signature(vote["validator"], body, vote["signature"], "a vote")
        voters.add(vote["validator"])
    require(len(voters) >= QUORUM, "too few validators voted")


def _proposal(certificate: Json, network: Network) -> Json:
    names = "network height parent at transaction state_root"
    proposal = exactly(certificate["proposal"], names, "a proposal")
    require(proposal["network"] == network.id, "a proposal is for another network")
    integer(proposal["height"], "a proposal's height", 1)
    integer(proposal["at"], "a proposal's time")
    hexadecimal(proposal["parent"], "a proposal's parent")
    hexadecimal(proposal["state_root"], "a proposal's state root")
    check_envelope(proposal["transaction"], network.id)
    return proposal


def _check_commit(certificate: Json, committee: list[str]) -> None:
    proposal = certificate["proposal"]
    vote = {name: proposal[name] for name in ("network", "height", "parent")}
    vote.update(version=CONSENSUS, phase="commit", value=digest(proposal))
    vote.update(view=integer(certificate["view"], "a view"))
    check_quorum(certificate["votes"], vote, committee)


def committee_after(membership: object, network: Network, last_height: int) -> list[str]:
    """The committee that these handovers lead to. None may come after last_height."""
    handovers = array(membership, "the membership")
    require(len(handovers) <= MOST_HANDOVERS, "there are too many handovers")
    committee, height = network.founders, 0
    for epoch, entry in enumerate(handovers, 1):
        certificate = exactly(entry, "proposal view votes", "a handover")
        proposal = _proposal(certificate, network)
        require(height < proposal["height"] <= last_height, "a handover is out of order")
        _check_commit(certificate, committee)
        require(proposal["transaction"]["kind"] == "replace_validator", "not a handover")
        names = "epoch validators expires approvals acceptance"
        data = exactly(proposal["transaction"]["data"], names, "a handover's data")
        require(integer(data["epoch"], "an epoch") == epoch, "a handover has the wrong epoch")
        require(proposal["at"] <= integer(data["expires"], "an expiry"), "a handover had expired")
        successors = _seats(data["validators"])
        newcomers = [new for old, new in zip(committee, successors, strict=True) if old != new]
        require(len(newcomers) == 1, "a handover must change exactly one seat")
        terms = {name: data[name] for name in ("epoch", "validators", "expires")}
        terms.update(version=MEMBERSHIP, network=network.id)
        check_quorum(data["approvals"], terms, committee)
        check_signature(newcomers[0], terms | {"accept": True}, data["acceptance"], "an acceptance")
        committee, height = successors, proposal["height"]
    return committee


def check_certificate(value: object, network: Network, txid: str) -> Json:
    """The certificate, if it shows that this very transaction was committed."""
    certificate = exactly(value, "proposal view votes membership", "a certificate")
    proposal = _proposal(certificate, network)
    require(transaction_id(proposal["transaction"]) == txid, "it certifies another transaction")
    committee = committee_after(certificate["membership"], network, proposal["height"] - 1)
    _check_commit(certificate, committee)
    return certificate
