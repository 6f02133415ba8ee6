"""Finds the cases, which the files under cases/ declare as they run."""

import functools
import re
import runpy
from collections.abc import Callable, Mapping
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from harness.formats import Format

FAMILIES = Path(__file__).parents[1] / "cases"


@dataclass(frozen=True)
class Case:
    """The model `build(*arguments, **keywords)`, with a tensor in the place of each Operand."""

    family: Path
    name: str
    build: Callable[..., Any]
    arguments: tuple[Any, ...]
    keywords: Mapping[str, Any]
    formats: tuple[Format, ...]
    oracle: Callable[..., Any] | None = None

    def __str__(self) -> str:
        return f"{self.family.stem}.{self.name}"


_loading: ContextVar[tuple[Path, dict[str, Case]]] = ContextVar("loading")


def case(
    name: str,
    build: Callable[..., Any],
    /,
    *arguments: Any,
    only: Format | None = None,
    oracle: Callable[..., Any] | None = None,
    **keywords: Any,
) -> None:
    """Declares a case, for both formats or `only` one. `build` returns a tensor or several.

    Where Paddle cannot run that model on a CPU, `oracle` computes the answer from the same
    arguments, with ops that it can.
    """
    family, cases = _loading.get()
    if not re.fullmatch(r"\w+", name):
        raise ValueError(f"{family.name}: {name!r} is not made of letters, digits and underscores")
    if name in cases:
        raise ValueError(f"{family.name} declares {name} twice")
    formats = (only,) if only else (*Format,)
    cases[name] = Case(family, name, build, arguments, keywords, formats, oracle)


@functools.cache
def load_family(family: Path) -> Mapping[str, Case]:
    cases: dict[str, Case] = {}
    _loading.set((family, cases))
    runpy.run_path(str(family))
    return cases


def all_cases(folder: Path = FAMILIES) -> list[tuple[Case, Format]]:
    """Every case, once for each of its formats."""
    return [
        (case, format)
        for family in sorted(folder.glob("*.py"))
        for case in load_family(family).values()
        for format in case.formats
    ]
