"""Folders that are made once for each content of what they are made from."""

import hashlib
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path


def digest(*parts: bytes) -> str:
    return hashlib.sha256(b"".join(hashlib.sha256(p).digest() for p in parts)).hexdigest()[:12]


def make_once(slot: Path, key: str, name: str, fill: Callable[[Path], None]) -> Path:
    """Returns slot/key/name, which `fill` writes if it is missing.

    A slot keeps only its latest key. A `fill` that fails or is interrupted leaves no entry.
    """
    entry = slot / key / name
    if entry.exists():
        return entry
    for other in slot.glob("*"):
        if other.name != key:
            shutil.rmtree(other, ignore_errors=True)
    entry.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=entry.parent) as scratch:
        draft = Path(scratch, name)
        draft.mkdir()
        fill(draft)
        try:
            draft.rename(entry)
        except OSError:
            if not entry.exists():  # Another run may have got there first.
                raise
    return entry
