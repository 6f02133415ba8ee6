"""Paddle's two program formats."""

from enum import StrEnum
from pathlib import Path

OLD_PROGRAM = "__model__"


class Format(StrEnum):
    PDMODEL = "pdmodel"
    PIR = "pir"

    @property
    def suffix(self) -> str:
        return ".json" if self is Format.PIR else ".pdmodel"

    @property
    def other(self) -> "Format":
        return Format.PDMODEL if self is Format.PIR else Format.PIR

    @staticmethod
    def of(program: Path) -> "Format":
        return Format.PIR if program.suffix == Format.PIR.suffix else Format.PDMODEL


def program_in(folder: Path) -> Path:
    """The folder's one program file."""
    patterns = [OLD_PROGRAM, *(f"*{format.suffix}" for format in Format)]
    programs = [path for pattern in patterns for path in folder.glob(pattern)]
    if len(programs) != 1:
        raise FileNotFoundError(f"{folder} holds {len(programs)} programs, not one")
    return programs[0]
