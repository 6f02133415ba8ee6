"""Folders of .npy files: inputs go by name, and outputs by position."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

type Array = NDArray[Any]
type Lod = Sequence[Sequence[int]]


@dataclass(frozen=True)
class Ragged:
    """Rows, and the offsets that split them into sequences. Those are kept in NAME.lod."""

    rows: Array
    lod: Lod


type Inputs = Mapping[str, Array | Ragged]


def save_inputs(folder: Path, inputs: Inputs) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, value in inputs.items():
        if isinstance(value, Ragged):
            (folder / f"{name}.lod").write_text(json.dumps(value.lod))
            value = value.rows
        np.save(folder / f"{name}.npy", np.asarray(value, order="C"))


def input_files(folder: Path) -> dict[str, Path]:
    return {path.stem: path for path in sorted(folder.glob("*.npy"))}


def load_inputs(folder: Path) -> dict[str, Array]:
    return {name: np.load(path) for name, path in input_files(folder).items()}


def load_lods(folder: Path) -> dict[str, Lod]:
    return {path.stem: json.loads(path.read_text()) for path in sorted(folder.glob("*.lod"))}


def save_outputs(folder: Path, outputs: Iterable[Array]) -> None:
    save_inputs(folder, {str(position): array for position, array in enumerate(outputs)})


def load_outputs(folder: Path) -> list[Array]:
    return [np.load(folder / f"{position}.npy") for position in range(len(input_files(folder)))]
