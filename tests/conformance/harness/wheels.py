"""Files in installed wheels. The models among them are copies, which are for tests only."""

from importlib import metadata
from pathlib import Path


def in_wheel(package: str, path: str) -> Path:
    return Path(str(metadata.distribution(package).locate_file(f"{package}/{path}")))
