"""With real models and default settings, `skiff ocr` reads seeded pages of every kind."""

from statistics import mean

import pytest
from rapidfuzz.distance import Levenshtein

from harness import pages
from harness.ocr_models import CLASSIFIER, DEFAULT_MODELS, MODELS, V6_MODELS, read

SEEDS = range(4)


def error_rate(lines, page):
    """Of the whole text in reading order. A run of white space counts as one space."""
    got = " ".join(line["text"] for line in lines)
    wanted = " ".join(page.with_suffix(".txt").read_text("utf-8").split())
    return Levenshtein.distance(got, wanted) / len(wanted)


@pytest.fixture(scope="module", params=pages.KINDS, ids=lambda kind: kind.__name__)
def rates(request, tmp_path_factory):
    """For each page of one kind: without the classifier, and with it."""
    paths = pages.write_pages(tmp_path_factory.mktemp("pages"), SEEDS, [request.param])
    return [
        list(map(error_rate, read(paths, *MODELS, *flags), paths))
        for flags in ([], [f"--cls={CLASSIFIER}"])
    ]


def test_pages_read_as_they_were_written(rates):
    print(*(f"{rate:.2%}" for rate in rates[0]))
    assert mean(rates[0]) <= 0.015
    assert max(rates[0]) <= 0.05


def test_the_classifier_makes_no_page_worse(rates):
    assert all(second <= first for first, second in zip(*rates, strict=True)), rates


@pytest.mark.parametrize(
    ("models", "seeds"), [(V6_MODELS, SEEDS[:1]), (DEFAULT_MODELS, SEEDS)], ids=["small", "default"]
)
def test_ppocrv6_reads_every_kind_with_its_own_dictionary(tmp_path, models, seeds):
    paths = pages.write_pages(tmp_path, seeds, pages.KINDS)
    rates = list(map(error_rate, read(paths, *models), paths))
    print(*(f"{rate:.2%}" for rate in rates))
    assert mean(rates) <= 0.005
    assert max(rates) <= 0.05
