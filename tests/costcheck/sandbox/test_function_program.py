"""`diagnose(function)` restores its caller's state, and does not affect other threads.

These functions run in the process of the tests, so a change that is not undone is visible here.
"""

import builtins
import logging
import os
import random
import sys
import threading
import time
from collections import deque
from functools import partial
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pytest
from support.checker import X, Y, assert_correct, assert_mistakes

from costcheck.instrumentation.snapshot import MAX_COPIED_ARRAY_SIZE
from costcheck.references import MAX_PARAMETER_CONTAINER_SIZE
from costscape import diagnose

pytestmark = pytest.mark.usefixtures("in_empty_directory")

call_count = 0
download_count = 0
# Lists and arrays of these sizes are too large for the snapshots that a loop's replay uses.
LONG_LIST_LENGTH = MAX_PARAMETER_CONTAINER_SIZE + 6
LARGE_ARRAY_SIZE = MAX_COPIED_ARRAY_SIZE + 1


class Model:
    fit_count = 0

    def __init__(self):
        self.w = self.b = 0.0
        self.history = []

    def fit(self, x, y, rate=0.1, steps=200):
        for _ in range(steps):
            error = self.w * x + self.b - y
            self.w -= rate * np.mean(error * x)
            self.b -= rate * np.mean(error)
            self.history.append(self.w)


def fit_new_model():
    Model().fit(np.array(X), np.array(Y))


@pytest.mark.parametrize("rate", [0.1, 5], ids=["correct", "divergent rate, which triggers reruns"])
def test_model_is_restored(rate):
    model = Model()

    diagnosis = diagnose(lambda: model.fit(np.array(X), np.array(Y), rate))

    assert diagnosis.run is not None
    assert vars(model) == {"w": 0, "b": 0, "history": []}


def test_second_diagnosis_of_one_model_is_the_same():
    train = partial(Model().fit, np.array(X), np.array(Y), steps=20)

    first, second = diagnose(train), diagnose(train)

    assert_mistakes(first, "not-converged")
    assert second.message == first.message


def test_global_variable_is_restored():
    def train():
        global call_count
        call_count += 1
        fit_new_model()

    assert_correct(diagnose(train))
    assert call_count == 0


def test_class_attribute_is_restored():
    def train():
        Model.fit_count += 1
        fit_new_model()

    assert_correct(diagnose(train))
    assert Model.fit_count == 0


def test_containers_are_restored():
    settings, names, recent, x = {"rate": 1}, {"w"}, deque([1]), np.array(X)

    def train():
        settings["steps"] = settings.pop("rate")
        names.add("b")
        recent.append(2)
        x[:] = 0
        fit_new_model()

    assert_correct(diagnose(train))
    assert (settings, names, recent, x.tolist()) == ({"rate": 1}, {"w"}, deque([1]), X)


def test_every_row_of_a_long_list_is_restored():
    rows = [[size, 1.0] for size in range(LONG_LIST_LENGTH)]

    def train():
        for row in rows:
            row[0] /= 1000
        fit_new_model()

    assert_correct(diagnose(train))
    assert rows == [[size, 1.0] for size in range(LONG_LIST_LENGTH)]


def test_every_model_in_a_long_list_is_restored():
    models = [Model() for _ in range(LONG_LIST_LENGTH)]

    assert_correct(diagnose(lambda: models[0].fit(np.array(X), np.array(Y))))
    assert [model.w for model in models] == [0] * LONG_LIST_LENGTH


def test_large_array_is_restored():
    pixels = np.zeros(LARGE_ARRAY_SIZE, dtype=np.uint8)

    def train():
        pixels[0] = 1
        fit_new_model()

    assert_correct(diagnose(train))
    assert pixels[0] == 0


def test_random_generators_are_restored():
    generator = np.random.default_rng(0)

    def read_states():
        legacy_state = np.random.get_state()  # noqa: NPY002
        return random.getstate(), str(legacy_state), generator.bit_generator.state

    def train():
        print(random.random(), np.random.rand(), generator.random())  # noqa: NPY002
        fit_new_model()

    original_states = read_states()
    assert_correct(diagnose(train))
    assert read_states() == original_states


def test_interpreter_settings_are_restored():
    def read_settings():
        functions = (builtins.input, builtins.__import__, time.sleep, Model.fit.__code__)
        handlers = list(logging.getLogger("training").handlers)
        return sys.stdout, sys.stderr, functions, handlers, np.geterr(), np.get_printoptions()

    def train():
        np.seterr(all="raise")
        np.set_printoptions(precision=1)
        logging.getLogger("training").addHandler(logging.NullHandler())
        fit_new_model()

    original_settings = read_settings()
    assert_correct(diagnose(train))
    assert read_settings() == original_settings


def test_working_directory_is_restored(tmp_path):
    def train():
        os.chdir(os.pardir)
        fit_new_model()

    assert_correct(diagnose(train))
    assert Path.cwd() == tmp_path


def test_plots_are_skipped_and_pyplot_is_restored():
    def train():
        fit_new_model()
        plt.plot(X, Y)

    figure_numbers = plt.get_fignums()
    assert diagnose(train).plots_skipped
    assert plt is sys.modules["matplotlib.pyplot"]
    assert plt.get_fignums() == figure_numbers


def test_open_file_is_not_written(tmp_path):
    with (tmp_path / "log.txt").open("w") as log:

        def train():
            fit_new_model()
            log.write("trained")

        assert_correct(diagnose(train))
        log.write("by the caller")

    assert (tmp_path / "log.txt").read_text() == "by the caller"


def test_existing_file_is_not_overwritten(tmp_path):
    np.savetxt(tmp_path / "model.txt", [1])

    def train():
        fit_new_model()
        np.savetxt("model.txt", [2])

    assert_correct(diagnose(train))
    assert np.loadtxt(tmp_path / "model.txt") == 1


def diagnose_during(action, train=fit_new_model):
    """Diagnose `train`, and call `action` in another thread while the checker is running it."""
    thread = threading.Thread(target=action)

    def train_with_interruption():
        # Patched onto `threading` below, because the checker copies a thread that the function can
        # reach, but does not search library modules.
        threading.run_other_thread()
        train()

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            threading, "run_other_thread", lambda: (thread.start(), thread.join()), raising=False
        )
        assert_correct(diagnose(train_with_interruption))


def test_only_another_threads_output_is_shown(capsys):
    def train():
        print("from the function")
        fit_new_model()

    diagnose_during(lambda: print("from another thread"), train)

    assert capsys.readouterr().out == "from another thread\n"


def test_another_threads_global_variable_is_kept(monkeypatch):
    monkeypatch.setitem(globals(), "download_count", 0)

    diagnose_during(lambda: globals().update(download_count=1))

    assert download_count == 1


def test_another_threads_global_named_like_an_attribute_is_kept(monkeypatch):
    monkeypatch.setitem(globals(), "history", [])  # `Model.fit` uses `self.history`.

    diagnose_during(lambda: globals()["history"].append("saved"))

    assert globals()["history"] == ["saved"]


def test_another_thread_may_write_a_file(tmp_path):
    diagnose_during(lambda: (tmp_path / "autosave.txt").write_text("saved"))

    assert (tmp_path / "autosave.txt").read_text() == "saved"
