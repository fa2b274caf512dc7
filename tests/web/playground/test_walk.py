"""At each state of a seeded random walk, the exported Python script prints the page's numbers."""

import json
import re
from itertools import product
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pytest

import costscape as cs
from sitebuild.assets import deno

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def states():
    output = deno.run("run", "--allow-read", Path(__file__).with_name("walk.ts"))
    return json.loads(output, parse_int=float)


def test_script_prints_the_cost_and_parameters_of_each_line(states, monkeypatch, capsys):
    # Drawing is slow, and the browser tests run scripts with their plots.
    monkeypatch.setattr(plt, "show", lambda: None)
    for name in ("plot_descent", "plot_cost_curve", "plot_case", "plot_fit"):
        monkeypatch.setattr(cs, name, lambda *_, **__: None)
    for state in states:
        exec(state["script"], {})
        printed = re.findall(r": J = (\S+) at w = (\S+), b = (\S+)", capsys.readouterr().out)
        expected = pytest.approx(np.array(state["expectedValues"]), rel=1e-7, abs=1e-7)
        assert np.array(printed, float) == expected, state["script"]


def test_walk_reaches_every_kind_of_run(states):
    kinds = {(state["constraint"], state["standardize"]) for state in states if state["steps"]}
    assert kinds == set(product(["nothing", "b", "mean"], [False, True]))
