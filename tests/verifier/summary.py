"""Holds what is reported about a file that verifies."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Summary:
    node_id: str
    records: int
    rotations: list[int]
    epochs: list[int]
    disclosures: int
