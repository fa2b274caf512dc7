"""A message states each mistake once, then the line, the fix and the reason."""

import pytest
from support.checker import (
    BEST_FIT,
    CORRECT_LOOP,
    GRADIENT_FUNCTION,
    SETUP,
    UPHILL_LOOP,
    assert_inconclusive,
    assert_mistakes,
    diagnose_code,
    join_code,
    write_code,
    write_notebook,
)

from costcheck.mistakes import MISTAKES_BY_ID, MistakeId
from costscape import diagnose

pytestmark = pytest.mark.usefixtures("in_this_process", "in_empty_directory")

UPHILL_SUMMARY = MISTAKES_BY_ID[MistakeId.UPHILL].summary


def test_message_gives_the_mistake_the_line_the_fix_and_its_result():
    loop = """
        for step in range(200):
            error = w * x + b - y
            w -= rate * np.mean(error)   # größe ×2
            b -= rate * np.mean(error)
    """

    assert diagnose_code(SETUP, loop).message.split("\n")[:4] == [
        "Not yet: the step for w does not multiply the errors by x.",
        "  line 9:  w -= rate * np.mean(error)   # größe ×2",
        "  try:     w -= rate * np.mean(error * x)   # größe ×2",
        "With that change it reaches the best line, w = {:.4g}, b = {:.4g}.".format(*BEST_FIT),
    ]


def test_message_about_an_ascii_program_is_ascii():
    assert diagnose_code(SETUP, "y = -y", UPHILL_LOOP).message.isascii()


def test_mistake_in_two_loops_is_stated_once(without_repair):
    diagnosis = diagnose_code(SETUP, UPHILL_LOOP, "w = b = 0.0", UPHILL_LOOP)

    assert diagnosis.message.count(UPHILL_SUMMARY) == 1


def test_mistake_in_the_update_and_the_cost_is_stated_once(without_repair):
    loop = """
        for step in range(200):
            error = w * x - b - y
            cost = np.mean(error**2) / 2
            w, b = w - rate * np.mean(error * x), b - rate * np.mean(error)
    """

    diagnosis = diagnose_code(SETUP, loop)

    assert diagnosis.message.count(MISTAKES_BY_ID[MistakeId.INTERCEPT_SIGN].summary) == 1


def test_function_that_failed_its_own_check_is_not_also_called_right(without_repair):
    program = """
        from costscape import check_cost
        def compute_cost(x, y, w, b):
            return np.mean((w * x + b - y) ** 2)
        print(check_cost(compute_cost))
    """

    diagnosis = diagnose_code(SETUP, program, CORRECT_LOOP)

    assert_mistakes(diagnosis, "missing-half")
    assert "`compute_cost` computes a correct" not in diagnosis.message


def test_wrong_update_is_not_called_right(without_repair):
    assert "update is right" not in diagnose_code(SETUP, UPHILL_LOOP).message


def test_exception_after_a_correct_descent_says_that_the_update_is_right():
    message = diagnose_code(SETUP, CORRECT_LOOP, "print(1 / 0)").message

    assert message.startswith("Not yet: the update is right, but the program raised ZeroDivision")


def test_exception_has_a_hint():
    message = diagnose_code("sizes = [float(cell) for cell in '1,,2'.split(',')]").message

    assert "empty" in message


def test_syntax_error_quotes_the_learners_own_line():
    diagnosis = diagnose_code("cost = 2.5\nprint('%.2f' % cost")

    assert_mistakes(diagnosis, "raised")
    assert "line 2:  print('%.2f' % cost" in diagnosis.message


def test_correct_names_the_method_that_it_did_not_check():
    program = """
        class Model:
            def fit(self, x, y):
                self.w = self.b = 0.0
                for step in range(200):
                    error = self.w * x + self.b - y
                    self.w -= rate * np.mean(error * x)
                    self.b -= rate * np.mean(error)
            def predict(self, x):
                return self.w + self.b * x
        Model().fit(x, y)
    """

    last_line = diagnose_code(SETUP, program).message.split("\n")[-1]

    assert last_line.startswith("I did not check `predict`")
    assert "`fit`" not in last_line


def test_correct_names_the_line_that_it_could_not_run():
    message = diagnose_code(SETUP, CORRECT_LOOP, "size = float(input())").message

    assert "I could not run line 11" in message


def test_obvious_names_are_not_explained():
    assert "In your program" not in diagnose_code(SETUP, CORRECT_LOOP).message


def test_unclear_names_are_explained():
    loop = """
        p = q = 0.0
        for step in range(200):
            error = p * x + q - y
            p, q = p - rate * np.mean(error * x), q - rate * np.mean(error)
    """

    assert "`p` is w and `q` is b" in diagnose_code(SETUP, loop).message


def test_settings_are_not_mentioned_when_the_fix_changes_none():
    assert "also change" not in diagnose_code(SETUP, UPHILL_LOOP).message


def test_line_is_the_mistake_and_not_the_setting_that_the_fix_also_changes():
    diagnosis = diagnose_code(SETUP, "rate = 0.01", UPHILL_LOOP)

    assert len(diagnosis.changes) > 1
    assert diagnosis.line == 11


@pytest.mark.parametrize("loop", [CORRECT_LOOP, UPHILL_LOOP], ids=["correct", "without a fix"])
def test_line_is_none_when_no_faulty_line_is_known(loop, without_repair):
    assert diagnose_code(SETUP, loop).line is None


def test_mistake_in_a_module_is_located_there_and_line_is_none(tmp_path):
    write_code(tmp_path / "training.py", SETUP, UPHILL_LOOP)

    diagnosis = diagnose(write_code(tmp_path / "main.py", "import training"))

    assert "line 10 of training.py:  b += rate" in diagnosis.message
    assert diagnosis.line is None


def test_mistake_in_a_notebook_is_located_in_its_cell(tmp_path):
    path = write_notebook(tmp_path / "homework.ipynb", "%matplotlib inline", SETUP, UPHILL_LOOP)

    assert "line 4 of code cell 3:  b += rate" in diagnose(path).message


def test_fixed_keeps_magics_and_commands():
    magics = "!pip install numpy\n%matplotlib inline\n%time total = sum(range(9))"

    diagnosis = diagnose_code(magics, SETUP, UPHILL_LOOP)

    assert diagnosis.fixed == join_code(magics, SETUP, CORRECT_LOOP)


def test_fixed_keeps_fences_and_the_text_between_them():
    start = f"My data:\n```python\n{SETUP}```\nAnd my loop:\n```python"
    end = "```\nWhat is wrong?"

    diagnosis = diagnose_code(start, UPHILL_LOOP, end)

    assert diagnosis.fixed == join_code(start, CORRECT_LOOP, end)


def test_epoch_that_leaves_out_an_example_is_fixed_in_its_range():
    loop = """
        for epoch in range(200):
            for i in range(1, m):
                error = w * x[i] + b - y[i]
                w, b = w - 0.01 * error * x[i], b - 0.01 * error
    """

    diagnosis = diagnose_code(SETUP, loop)

    assert diagnosis.mistakes == ("skipped-example",)
    assert [change.after.strip() for change in diagnosis.changes] == ["for i in range(m):"]


def test_unseeded_program_is_told_that_its_numbers_will_differ():
    diagnosis = diagnose_code(SETUP, "y = y + np.random.normal(size=m) / 100", CORRECT_LOOP)

    assert "fixed seed" in diagnosis.message


def test_seeded_program_is_not_told_that_its_numbers_will_differ():
    noise = "y = y + np.random.default_rng(1).normal(size=m) / 100"

    assert "fixed seed" not in diagnose_code(SETUP, noise, CORRECT_LOOP).message


def test_inconclusive_message_with_numbers_mentions_the_seed():
    noise = "y = y + np.random.normal(size=m) / 100"

    diagnosis = diagnose_code(SETUP, noise, CORRECT_LOOP, "rate = float(input())", CORRECT_LOOP)

    assert_inconclusive(diagnosis, "fixed seed")


def test_correct_says_that_an_unrecognized_cost_was_not_checked():
    message = diagnose_code(SETUP, CORRECT_LOOP, "print(np.mean(w * x + b - y))").message

    assert "I did not check any cost that it prints" in message


def test_judged_loop_with_an_unexplained_second_run_is_not_called_unchecked():
    program = """
        def train(features):
            theta = np.zeros(features.shape[1])
            for step in range(200):
                theta = theta - rate * features.T @ (features @ theta - y) / m
        train(np.c_[np.ones(m), x])
        train(np.c_[np.ones(m), x, np.cos(x)])
    """

    message = diagnose_code(SETUP, program).message

    assert "Another run of the loop at line 9 follows no rule that I know." in message
    assert "I did not check the loop" not in message


def test_index_hint_is_true_when_the_learners_m_exceeds_the_length():
    message = diagnose_code("x, m = [1, 2, 3], 10\nprint(x[m - 1])").message

    assert "the last is the length minus 1" in message
    assert "m - 1." not in message


def test_fix_of_a_sweep_says_that_its_last_run_diverges():
    sweep = """
        for rate in (0.1, 1):
            w = b = 0.0
            for step in range(200):
                error = w * x + b - y
                w -= rate * np.mean(error * x)
                b += rate * np.mean(error)
    """

    message = diagnose_code(SETUP, sweep).message

    assert "The numbers above are from run 1." in message
    assert "The last run, with a learning rate of 1, diverged" in message


def test_swapped_formulas_are_explained_without_unpacking_or_return(without_repair):
    loop = """
        for step in range(20):
            error = w * x + b - y
            dw = np.mean(error)
            db = np.mean(error * x)
            w -= rate * dw
            b -= rate * db
    """

    assert diagnose_code(SETUP, loop).message.split("\n")[:2] == [
        "Not yet: the step has the values for w and b the wrong way round.",
        "The derivative that multiplies the errors by x belongs to w, and the other one belongs "
        "to b. Check which of the two values each name receives.",
    ]


def test_insertion_is_shown_without_quoting_the_blank_line_above_it():
    loop = """
        for step in range(200):
            dw, db = compute_gradient(x, y, w, b)

            b -= rate * db
            dw, db = compute_gradient(x, y, w, b)
            w -= rate * dw
    """

    lines = diagnose_code(SETUP, GRADIENT_FUNCTION, loop).message.split("\n")

    assert lines[1:3] == ["  below line 12, add:", "      dw, db = compute_gradient(x, y, w, b)"]
