"""How near a reading is to the truth."""

from dataclasses import dataclass
from typing import Any

from apted import APTED, Config
from rapidfuzz.distance import Levenshtein

from harness.layouts import Table

# One of `skiff ocr --json`'s lines.
type Record = dict[str, Any]


def character_errors(got: str, wanted: str) -> tuple[int, int]:
    """The edit distance, and the truth's length. Bullets and the kind of space do not count."""
    got, wanted = (
        " ".join(text.replace("•", " ").replace("·", " ").split()) for text in (got, wanted)
    )
    return Levenshtein.distance(got, wanted), len(wanted)


def error_rate(got: str, wanted: str) -> float:
    errors, length = character_errors(got, wanted)
    return errors / length


def text_of(record: Record) -> str:
    return " ".join(line["text"] for line in record["lines"])


def tables_of(record: Record) -> list[Table]:
    return [
        [
            [
                (cell["text"], cell["row_span"], cell["column_span"])
                for cell in row
                if cell["row_span"]
            ]
            for row in block["rows"]
        ]
        for block in record["blocks"]
        if block["kind"] == "table"
    ]


@dataclass(eq=False)
class Node:
    tag: tuple[str, int, int]
    text: str
    children: list["Node"]


class Costs(Config):  # type: ignore[misc]
    def rename(self, first: Node, second: Node) -> float:
        if first.tag != second.tag:
            return 1
        return float(Levenshtein.normalized_distance(first.text, second.text))


def teds(got: Table, wanted: Table) -> float:
    """Tree-edit-distance similarity (Zhong and others, 2020), over table, tr and td."""

    def tree(table: Table) -> Node:
        rows = [
            [Node(("td", down, across), text, []) for text, down, across in row] for row in table
        ]
        return Node(("table", 1, 1), "", [Node(("tr", 1, 1), "", row) for row in rows])

    nodes = max(len(table) + sum(map(len, table)) for table in (got, wanted))
    return float(1 - APTED(tree(got), tree(wanted), Costs()).compute_edit_distance() / nodes)


def table_scores(got: list[Table], wanted: list[Table]) -> list[float]:
    """For each true table, by its best match. A table that is missed or made up scores zero."""
    left, scores = list(got), []
    for table in wanted:
        score, index = max(((teds(one, table), i) for i, one in enumerate(left)), default=(0.0, -1))
        scores.append(score)
        left = left[:index] + left[index + 1 :]
    return scores + [0.0] * len(left)
