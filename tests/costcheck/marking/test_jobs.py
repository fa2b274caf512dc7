"""One check of an assignment, run on a student's code."""

from support.checker import write_code

from costcheck.marking import CheckOptions, Status, load_assignment
from costcheck.marking.jobs import run_check
from costcheck.source import load_source, read_program


def test_denied_operation_in_a_checked_function_is_not_the_students_mistake(tmp_path):
    assignment_path = write_code(tmp_path / "assignment.py", "def cost(): ...\ncheck_cost(cost)")
    answer = f"""
        def cost(x, y, w, b):
            open({str(tmp_path / "log.txt")!r}, "w").close()
            return ((w * x + b - y) ** 2).mean() / 2
    """
    path = write_code(tmp_path / "answer.py", answer)
    [check] = load_assignment(assignment_path).checks

    mark = run_check(load_source(str(path), read_program(path)), check, CheckOptions(5, False))

    assert (mark.status, mark.mistakes) == (Status.INCONCLUSIVE, ())
    assert mark.message.startswith("I could not tell: the program writes to a file")
