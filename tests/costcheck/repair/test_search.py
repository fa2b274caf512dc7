"""The verdict depends neither on the search for a fix nor on the machine's load."""

import itertools

import pytest
from support.checker import CORRECT_LOOP, SETUP, UPHILL_LOOP, assert_mistakes, diagnose_code

from costcheck.instrumentation import clock, monitor
from costcheck.repair import search
from costcheck.repair.validation import PatchValidator

pytestmark = pytest.mark.usefixtures("in_this_process", "in_empty_directory")


def test_verdict_is_the_same_when_no_patch_is_tried(monkeypatch):
    monkeypatch.setattr(search, "MAX_PATCH_COUNT", 0)

    diagnosis = diagnose_code(SETUP, UPHILL_LOOP)

    assert_mistakes(diagnosis, "uphill")
    assert diagnosis.fixed is None


def test_verdict_survives_an_exception_in_the_search(monkeypatch):
    monkeypatch.setattr(PatchValidator, "validate_patch", lambda *_: 1 / 0)

    assert_mistakes(diagnose_code(SETUP, UPHILL_LOOP), "uphill")


def test_search_is_bounded_by_a_count_of_patches(monkeypatch):
    rejected_patches = []
    monkeypatch.setattr(search, "MAX_PATCH_COUNT", 7)
    monkeypatch.setattr(
        PatchValidator, "validate_patch", lambda _, sources: rejected_patches.append(sources)
    )

    diagnose_code(SETUP, UPHILL_LOOP)

    assert len(rejected_patches) == 7


@pytest.mark.parametrize("loop", [CORRECT_LOOP, UPHILL_LOOP], ids=["correct", "uphill"])
def test_message_is_the_same_when_wall_clock_time_races(loop, monkeypatch):
    expected_message = diagnose_code(SETUP, loop).message
    wall_clock = itertools.count(clock.time.monotonic(), step=60)

    with monkeypatch.context() as patch:  # A minute passes between any two readings.
        patch.setattr(clock.time, "monotonic", wall_clock.__next__)
        patch.setattr(monitor, "monotonic", wall_clock.__next__)
        message = diagnose_code(SETUP, loop).message

    assert message == expected_message
