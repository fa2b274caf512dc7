"""`diagnose` says nothing untrue about a seeded sample of generated programs.

`make bench` runs 1,000 of them. To see one program with its diagnosis, run
`PYTHONPATH=tests python -m benchmarks.generated --show SEED`.
"""

import pytest
from support.generated_programs import evaluate_program, generate_program

from costscape import diagnose

pytestmark = [
    pytest.mark.slow,
    pytest.mark.usefixtures("in_this_process"),  # sandbox/test_subprocess.py tests the process.
    pytest.mark.filterwarnings("ignore:The inplace keyword"),  # Learners use it, so programs do.
]

SEEDS = range(24)


@pytest.mark.parametrize("seed", SEEDS)
def test_diagnosis_of_generated_program_is_true(seed):
    program = generate_program(seed)

    evaluation = evaluate_program(program, diagnose)

    assert evaluation.failures == [], f"{program.text}\n{evaluation.message}"
