"""Folders of .npy files: inputs go by name, and outputs by position."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

type Array = NDArray[Any]


def save_inputs(folder: Path, inputs: Mapping[str, Array]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, array in inputs.items():
        np.save(folder / f"{name}.npy", np.asarray(array, order="C"))


def input_files(folder: Path) -> dict[str, Path]:
    return {path.stem: path for path in sorted(folder.glob("*.npy"))}


def load_inputs(folder: Path) -> dict[str, Array]:
    return {name: np.load(path) for name, path in input_files(folder).items()}


def save_outputs(folder: Path, outputs: Iterable[Array]) -> None:
    save_inputs(folder, {str(position): array for position, array in enumerate(outputs)})


def load_outputs(folder: Path) -> list[Array]:
    return [np.load(folder / f"{position}.npy") for position in range(len(input_files(folder)))]
