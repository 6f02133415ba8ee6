"""The half of the harness that runs inside a Paddle environment, 2.6 or 3.x."""

import sqlite3  # noqa: F401  Before Paddle 2.6, which loads a libstdc++ too old for it.

import paddle

from harness.formats import Format

FORMAT = Format.PDMODEL if paddle.__version__.startswith("2.") else Format.PIR

paddle.enable_static()
