"""Decodes JSON, hex and base64 strictly, refusing what two readers could take differently."""

import base64
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn, TypeVar

SIZE_LIMIT = 4 * 1024 * 1024

Object = dict[str, object]
T = TypeVar("T")


class Invalid(Exception):
    """The input does not hold. `seq` is the record at fault, where one can be named."""

    def __init__(self, reason: str, seq: int | None = None) -> None:
        super().__init__(reason)
        self.seq = seq


def require(condition: bool, reason: str) -> None:
    if not condition:
        raise Invalid(reason)


@contextmanager
def blaming(seq: int) -> Iterator[None]:
    try:
        yield
    except Invalid as error:
        if error.seq is None:
            error.seq = seq
        raise


def typed(value: object, kind: type[T], what: str) -> T:
    # isinstance would take `true` for the number 1.
    if type(value) is not kind:
        raise Invalid(f"{what} is missing or has the wrong type")
    return value


def field(parent: Object, name: str, kind: type[T]) -> T:
    return typed(parent.get(name), kind, f"`{name}`")


def objects(parent: Object, name: str) -> list[Object]:
    return [typed(item, dict, f"an item of `{name}`") for item in field(parent, name, list)]


def from_hex(value: object, length: int, what: str) -> bytes:
    text = typed(value, str, what)
    well_formed = len(text) == 2 * length and re.fullmatch("[0-9a-f]*", text) is not None
    require(well_formed, f"{what} is not {length} bytes of lower-case hex")
    return bytes.fromhex(text)


def hex_field(parent: Object, name: str, length: int) -> bytes:
    return from_hex(parent.get(name), length, f"`{name}`")


def from_base64(text: str, what: str) -> bytes:
    try:
        data = base64.b64decode(text, validate=True)
    except ValueError:
        raise Invalid(f"{what} is not base64") from None
    require(base64.b64encode(data).decode() == text, f"{what} is not canonical base64")
    return data


def utf8(text: str, what: str) -> bytes:
    try:
        return text.encode()
    except UnicodeEncodeError:
        raise Invalid(f"{what} holds half of a surrogate pair") from None


def json_object(data: bytes, what: str) -> Object:
    try:
        value = _JSON.decode(data.decode())
    except (ValueError, RecursionError) as error:
        raise Invalid(f"{what} cannot be read as JSON: {error}") from None
    return typed(value, dict, what)


def _without_repeats(pairs: list[tuple[str, object]]) -> Object:
    fields = dict(pairs)
    if len(fields) != len(pairs):
        raise ValueError("a field is repeated")
    return fields


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not a number")


_JSON = json.JSONDecoder(object_pairs_hook=_without_repeats, parse_constant=_refuse_constant)
