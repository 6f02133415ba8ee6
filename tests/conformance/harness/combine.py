"""Describes a program that loads and saves combined files."""

from dataclasses import dataclass, field
from typing import Any

VOCABULARY = "vocabulary"


@dataclass(frozen=True)
class Variable:
    name: str
    dtype: str  # Or VOCABULARY.
    rank: int = 0
    lod_level: int = 0


@dataclass(frozen=True)
class Program:
    """Its variables are fed, or else loaded; then perhaps saved. The tensors are its outputs."""

    variables: list[Variable]
    # The attributes of each op, which is left out if there are none.
    load: dict[str, Any] = field(default_factory=dict)
    save: dict[str, Any] = field(default_factory=dict)
