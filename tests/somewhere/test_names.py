"""Handles and public profiles."""

import pytest
from ledger import Account
from testnet import refused, submit_exactly
from writes import handle_id, prepare, write

EMPTY = {"display_name": "", "bio": "", "avatar": ""}


def test_a_handle_has_one_owner_for_good_and_an_owner_one_handle(
    payer: Account, payee: Account
) -> None:
    name, other = f"a{payer.id[:20]}", f"b{payer.id[:20]}"
    assert payee.read([handle_id(name)]).objects[handle_id(name)] is None
    competing = prepare(payee, "claim_handle", handle=name)
    submit_exactly(payer, prepare(payer, "claim_handle", handle=name), payer.balance_id)
    with refused(409, code="STATE_CONFLICT"):
        payee.submit(competing)
    for who, handle in ((payee, name), (payer, other)):
        with refused(409):
            write(who, "claim_handle", handle=handle)
    write(payee, "claim_handle", handle=other)
    owner = payee.get(handle_id(name))["owner"]
    assert (owner, payee.get(owner)["handle"], payer.balance()) == (payer.id, name, 10_000)


def test_a_handle_is_3_to_32_plain_characters(payer: Account, payee: Account) -> None:
    for handle in ("ab", "a" * 33, "@abc", "Abc", "1bc", "_bc", "a-c", "abc\n", "ābc", 123):
        with refused(400):
            write(payer, "claim_handle", handle=handle)
    write(payer, "claim_handle", handle="a_1")
    write(payee, "claim_handle", handle="a" * 32)


@pytest.mark.parametrize(("field", "most"), [("display_name", 64), ("bio", 512), ("avatar", 2048)])
def test_a_profile_is_public_measured_in_characters_and_cleared_by_empty_text(
    payer: Account, payee: Account, field: str, most: int
) -> None:
    text = "https://a.example/".ljust(most, "a") if field == "avatar" else "ā" * most
    with refused(400):
        write(payee, "update_profile", **EMPTY | {field: text + "a"})
    submit_exactly(payee, prepare(payee, "update_profile", **EMPTY | {field: text}))
    assert payer.get(payee.id)["profile"] == EMPTY | {field: text}
    write(payee, "update_profile", **EMPTY)
    assert "profile" not in payer.get(payee.id)


def test_a_profile_has_all_three_fields_and_its_avatar_is_an_https_link(payee: Account) -> None:
    links = ("http://a.example/a.png", "data:image/png;base64,AA==", "https://", None)
    for bad in ({"bio": "b"}, EMPTY | {"more": ""}, *(EMPTY | {"avatar": url} for url in links)):
        with refused(400):
            write(payee, "update_profile", **bad)
    write(payee, "update_profile", **EMPTY | {"avatar": "https://a.example/a.png"})
