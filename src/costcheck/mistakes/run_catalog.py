"""The mistakes that show in how a call or a whole run went, and not in a formula.

The code that detects one looks it up by id, and supplies its {detail}. The texts are read by
first-week students, and are ASCII so that any terminal can print them.
"""

from costcheck.mistakes.definitions import Context, Mistake
from costcheck.mistakes.ids import MistakeId

SKIPPED_EXAMPLE_PER_EPOCH = Mistake(
    MistakeId.SKIPPED_EXAMPLE,
    summary="leaves out one example in every epoch",
    explanation="Python numbers the examples from 0, and range stops just before its end.",
    detected_in=Context.PROGRAM,
)

RUN_MISTAKES = (
    SKIPPED_EXAMPLE_PER_EPOCH,
    Mistake(
        MistakeId.MISSING_VALUE,
        summary="has a missing value in its data",
        explanation="A missing value is stored as nan, and any sum that includes a nan is nan. "
        "Remove that row from both x and y, or fill the value in.",
        detected_in=Context.PROGRAM,
    ),
    Mistake(
        MistakeId.STALE_COST,
        summary="is always the cost of the starting line",
        explanation="It then stays the same however well gradient descent goes. Calculate it from "
        "the newest w and b.",
        detected_in=Context.PROGRAM,
    ),
    Mistake(
        MistakeId.RATE_TOO_HIGH,
        summary="is too high",
        explanation="Each step overshoots the minimum, and lands high up on the other side.",
        detected_in=Context.PROGRAM,
    ),
    Mistake(
        MistakeId.RAISED,
        summary="raised {detail}",
        detected_in=Context.ANY_FUNCTION | Context.PROGRAM,
    ),
    Mistake(
        MistakeId.NEVER_ENDS,
        summary="has a loop that never ends",
        explanation="The loop came back to exactly the same values, so it would repeat for ever.",
        hint="Give the loop a maximum number of steps, or check the condition that should end it.",
        detected_in=Context.PROGRAM,
    ),
    Mistake(
        MistakeId.NOT_CONVERGED,
        summary="stops before it reaches the best line",
        detected_in=Context.PROGRAM,
    ),
    Mistake(
        MistakeId.CHANGED_INPUT,
        summary="changes the array {detail} that it is given",
        explanation="The next call would then get different data.",
        hint="Look for [i] = ..., -= or *= on that array, or on another name for it.",
        detected_in=Context.ANY_FUNCTION,
    ),
    Mistake(
        MistakeId.NOT_A_NUMBER,
        summary="does not return {detail}",
        detected_in=Context.ANY_FUNCTION,
    ),
    Mistake(
        MistakeId.UNKNOWN,
        summary="{detail}",
        detected_in=Context.ANY_FUNCTION | Context.PROGRAM,
    ),
)
