"""The mistakes in the formula of a cost, a gradient or a step.

The order matters: where two entries explain the same values, the earlier one is named. An entry
with no formula has `detected_in`, and the code that detects it looks it up by id. The texts are
read by first-week students, and are ASCII so that any terminal can print them.
"""

import numpy as np

from costcheck.mistakes.definitions import Context, Mistake
from costcheck.mistakes.ids import MistakeId

_RANGE_EXPLANATION = (
    "Every example must be counted. They are numbered from 0 to m - 1, and range(m) gives exactly "
    "those numbers."
)
_TWO_SUMS_HINT = (
    "Compare your two sums. They use the same errors, and only the sum for w multiplies each "
    "error by x."
)

_UPDATE_ORDER_MISTAKES = (
    Mistake(
        MistakeId.NOT_SIMULTANEOUS,
        summary="uses the new {other}, where it needs the old one",
        explanation="Both derivatives must be calculated at the same w and b. Calculate both of "
        "them before you change either parameter.",
        gradient_points=[lambda update: (update.value, update.new_other)],
    ),
    Mistake(
        MistakeId.SWAPPED_ORDER,
        summary="has the values for w and b the wrong way round",
        explanation="The derivative that multiplies the errors by x belongs to w, and the other "
        "one belongs to b.",
        hint="Check which of the two values each name receives.",
        dj_dw_terms=[lambda error, sample: error],
        dj_db_terms=[lambda error, sample: error * sample.x],
        decrements=[lambda update: update.value - update.new_other],
    ),
)

_SUMMATION_MISTAKES = (
    Mistake(
        MistakeId.EARLY_RETURN,
        summary="counts only the first example",
        explanation="A return inside a loop ends the function at the first example.",
        hint="Check how far return is indented.",
        weights=[lambda index, m: index == 0],
        accepts_any_factor=True,
        has_other_uses=True,
    ),
    Mistake(
        MistakeId.LAST_TERM_ONLY,
        summary="counts only the last example",
        explanation="Each example must be added to the total. If it replaces the total instead, "
        "only the last one is left.",
        hint="Look for = in place of +=, or for a line that should be inside the loop and is not.",
        weights=[lambda index, m: index == index[-1]],
        accepts_any_factor=True,
        has_other_uses=True,
    ),
    Mistake(
        MistakeId.SKIPPED_EXAMPLE,
        summary="leaves out the first example",
        explanation=_RANGE_EXPLANATION,
        weights=[lambda index, m: index > 0],
        accepts_any_factor=True,
    ),
    Mistake(
        MistakeId.SKIPPED_EXAMPLE,
        summary="leaves out the last example",
        explanation=_RANGE_EXPLANATION,
        weights=[lambda index, m: index < index[-1]],
        accepts_any_factor=True,
    ),
    Mistake(
        MistakeId.SKIPPED_EXAMPLE,
        summary="leaves out the first and last examples",
        explanation=_RANGE_EXPLANATION,
        weights=[lambda index, m: (index > 0) & (index < index[-1])],
        accepts_any_factor=True,
    ),
    Mistake(
        MistakeId.DIVIDED_IN_LOOP,
        summary="divides the running total after every example",
        explanation="The early examples are then divided again and again, so they hardly count. "
        "Divide once, after the loop.",
        # Each example is divided once more for every example that follows it.
        weights=[
            lambda index, m: m ** (index - index[-1]),
            lambda index, m: (2 * m) ** (index - index[-1]),
            lambda index, m: (m / 2) ** (index - index[-1]),
            lambda index, m: (2 / m) ** (index - index[-1]),
            lambda index, m: 2 ** (index - index[-1]),
        ],
        accepts_any_factor=True,
    ),
)

# In these formulas, `error + sample.y` is the prediction.
_TERM_MISTAKES = (
    Mistake(
        MistakeId.MISSING_X,
        summary="does not multiply the errors by x",
        explanation="A change in w moves a prediction further where x is large, so the derivative "
        "for w multiplies each error by its x.",
        dj_dw_terms=[lambda error, sample: error],
    ),
    Mistake(
        MistakeId.EXTRA_X,
        summary="multiplies the errors by x",
        explanation="Only the derivative for w does that. A change in b moves every prediction by "
        "the same amount, so the derivative for b uses the errors alone.",
        dj_db_terms=[lambda error, sample: error * sample.x],
    ),
    Mistake(
        MistakeId.TIMES_Y,
        summary="multiplies the errors by y, not by x",
        explanation="In a prediction, w multiplies x. That is why the derivative for w multiplies "
        "each error by x.",
        dj_dw_terms=[lambda error, sample: error * sample.y],
    ),
    Mistake(
        MistakeId.NOT_SQUARED,
        summary="adds up the errors without squaring them",
        explanation="Positive and negative errors then cancel, so a bad line can get a low cost.",
        hint="Check what you add up: * 2 doubles a number, and ** 2 squares it.",
        cost_terms=[
            lambda error, sample: error,
            lambda error, sample: error * np.sign(sample.mean(error)),
        ],
        accepts_any_factor=True,
        has_other_uses=True,
    ),
    Mistake(
        MistakeId.ABSOLUTE_ERROR,
        summary="adds up the absolute values of the errors",
        explanation="The cost needs the squares of the errors, and the gradient needs the errors "
        "with their signs.",
        cost_terms=[lambda error, sample: abs(error)],
        dj_dw_terms=[lambda error, sample: abs(error) * sample.x],
        dj_db_terms=[lambda error, sample: abs(error)],
        accepts_any_factor=True,
        has_other_uses=True,
    ),
    Mistake(
        MistakeId.SQUARED_ERRORS,
        summary="squares the errors",
        explanation="The cost squares the errors, but its gradient does not. The gradient needs "
        "their signs, to tell which way the line should move.",
        dj_dw_terms=[lambda error, sample: error * error * sample.x],
        dj_db_terms=[lambda error, sample: error * error],
    ),
    Mistake(
        MistakeId.SQUARE_OF_SUM,
        summary="squares the sum of the errors, not each error",
        explanation="Positive and negative errors then cancel before they are squared. Square "
        "each error first, and then add up the squares.",
        hint="Check which bracket the square follows.",
        cost_terms=[lambda error, sample: error * sample.mean(error)],
        accepts_any_factor=True,
        has_other_uses=True,
    ),
    Mistake(
        MistakeId.MISPLACED_SQUARE,
        summary="squares y or the prediction, not the error",
        explanation="Python applies ** before -, so prediction - y ** 2 squares only y. Put "
        "brackets around the whole error.",
        cost_terms=[
            lambda error, sample: error + sample.y - sample.y**2,
            lambda error, sample: (error + sample.y) ** 2 - sample.y,
            lambda error, sample: (error + sample.y) ** 2 - sample.y**2,
        ],
        accepts_any_factor=True,
    ),
    Mistake(
        MistakeId.SQUARE_ROOT,
        summary="takes a square root",
        explanation="A square root belongs in the root mean squared error (RMSE). The cost J does "
        "not have one.",
        cost_terms=[lambda error, sample: error * error / np.sqrt(sample.mean(error * error))],
        accepts_any_factor=True,
        is_valid_variant=True,
        has_other_uses=True,
    ),
    Mistake(
        MistakeId.BROADCAST,
        summary="pairs every example with every other example",
        explanation="When NumPy combines a column of shape (m, 1) with an array of shape (m,), it "
        "makes an m by m table of all the pairs. This is called broadcasting.",
        hint="Print the shapes of x, y and your errors, and check where you reshape them.",
        # Summed over all pairs, one side of each product is replaced by its mean.
        cost_terms=[
            lambda error, sample: (
                (error + sample.y - sample.mean(sample.y)) ** 2
                + (sample.y - sample.mean(sample.y)) ** 2
            )
        ],
        dj_dw_terms=[
            lambda error, sample: (error + sample.y - sample.mean(sample.y)) * sample.x,
            lambda error, sample: (sample.mean(error + sample.y) - sample.y) * sample.x,
            lambda error, sample: error * sample.mean(sample.x),
        ],
        accepts_any_factor=True,
    ),
    Mistake(
        MistakeId.NESTED_LOOPS,
        summary="pairs every x with every y",
        explanation="One loop inside another visits every possible pair, but each x belongs with "
        "just one y.",
        hint="Use a single loop, either over zip(x, y) or with one index for both.",
        detected_in=Context.ANY_FUNCTION,
    ),
)

_ERROR_MISTAKES = (
    Mistake(
        MistakeId.MISSING_INTERCEPT,
        summary="leaves out b when it predicts",
        explanation="A prediction is w * x + b. Without b, the predictions come from a line "
        "through the origin, whatever value b has.",
        errors=[lambda sample: sample.w * sample.x - sample.y],
    ),
    Mistake(
        MistakeId.SWAPPED_PARAMETERS,
        summary="uses b as the slope and w as the intercept",
        explanation="A prediction is w * x + b, so it is w that multiplies x.",
        hint="Check how you calculate a prediction, and the order in which you pass w and b.",
        errors=[lambda sample: sample.b * sample.x + sample.w - sample.y],
    ),
    Mistake(
        MistakeId.SWAPPED_DATA,
        summary="predicts x from y",
        explanation="A prediction is calculated from the input x, and compared with the target y.",
        hint="Check the order in which you pass x and y.",
        errors=[lambda sample: sample.w * sample.y + sample.b - sample.x],
        has_other_uses=True,
    ),
    Mistake(
        MistakeId.MISSING_TARGET,
        summary="never subtracts y",
        explanation="An error is the prediction minus the target y.",
        errors=[
            lambda sample: sample.w * sample.x + sample.b,
            lambda sample: sample.w * sample.x + sample.b + sample.y,
        ],
        has_other_uses=True,
    ),
    Mistake(
        MistakeId.INTERCEPT_SIGN,
        summary="gives b the wrong sign",
        explanation="A prediction is w * x + b. To subtract one, put brackets around it, because "
        "y - w * x + b adds b.",
        errors=[lambda sample: sample.w * sample.x - sample.b - sample.y],
    ),
    Mistake(
        MistakeId.SCALED_INTERCEPT,
        summary="multiplies b by w",
        explanation="A prediction is w * x + b. Only x is multiplied by w, so b belongs outside "
        "the brackets.",
        errors=[lambda sample: sample.w * (sample.x + sample.b) - sample.y],
    ),
    Mistake(
        MistakeId.MISPLACED_X,
        summary="multiplies only part of each error by x",
        explanation="Python applies * before -, so prediction - y * x multiplies only y. Put "
        "brackets around the whole error.",
        dj_dw_terms=[
            lambda error, sample: error + sample.y - sample.y * sample.x,
            lambda error, sample: (error + sample.y) * sample.x - sample.y,
        ],
    ),
)

_LOOP_STATE_MISTAKES = (
    Mistake(
        MistakeId.NOT_RESET,
        summary="still includes the totals from the previous step",
        explanation="Each step needs the gradient at the current w and b alone, so set the totals "
        "to 0 at the start of every step.",
        detected_in=Context.PROGRAM,
    ),
    Mistake(
        MistakeId.STALE_GRADIENT,
        summary="always uses the gradient of the starting line",
        explanation="Every step is then the same. Calculate the errors again at each step, from "
        "the newest w and b.",
        detected_in=Context.PROGRAM,
    ),
    Mistake(
        MistakeId.WHOLE_NUMBERS,
        summary="loses its decimals in an array of integers",
        explanation="An array that is made from integers can hold only integers, so NumPy drops "
        "the decimals of every value that is stored in it.",
        hint="Start from floats: use np.zeros(2), or write 0.0 in place of 0.",
        detected_in=Context.PROGRAM,
    ),
    Mistake(
        MistakeId.MISSING_SUM,
        summary="never adds up over the examples",
        explanation="Each derivative is a single number. Without a sum or a mean, w or b turns "
        "into an array with one value for each example.",
        detected_in=Context.PROGRAM,
        accepts_any_factor=True,
    ),
)

_FACTOR_MISTAKES = (
    Mistake(
        MistakeId.WRONG_SIGN,
        summary="has the wrong sign",
        explanation="The gradient points uphill, towards a higher cost. For that, each error must "
        "be the prediction minus the target.",
        hint="Check the order of your subtraction, and look for an extra minus sign.",
        detected_in=Context.GRADIENT,
    ),
    Mistake(
        MistakeId.UPHILL,
        summary="goes uphill",
        explanation="A step must move against the gradient. One wrong sign anywhere between the "
        "error and the update sends it the other way, so the cost grows.",
        hint="Check the sign in your update and the order of the subtraction in your error, and "
        "look for an extra minus sign.",
        detected_in=Context.STEP | Context.PROGRAM,
    ),
    Mistake(
        MistakeId.MISSING_HALF,
        summary="divides by m, not by 2m",
        explanation="That gives the mean squared error (MSE). The cost J is half of the MSE.",
        cost_factors=[lambda m: 2],
        is_valid_variant=True,
    ),
    Mistake(
        MistakeId.DOUBLED,
        summary="uses twice the gradient of J",
        explanation="That is the gradient of the mean squared error (MSE). In the gradient of J, "
        "the 2 from the square cancels the 2 in 2m.",
        gradient_factors=[lambda m: 2],
        is_valid_variant=True,
    ),
    Mistake(
        MistakeId.HALVED,
        summary="uses half the gradient of J",
        explanation="The cost divides by 2m, but the gradient divides by m, because the 2 from "
        "the square cancels the 2 in 2m.",
        gradient_factors=[lambda m: 1 / 2],
        is_valid_variant=True,
    ),
    Mistake(
        MistakeId.MISSING_MEAN,
        summary="does not divide by m",
        explanation="The cost and its gradient are averages over the m examples, so that having "
        "more examples does not make them larger.",
        cost_factors=[lambda m: m, lambda m: 2 * m],
        gradient_factors=[lambda m: m, lambda m: 2 * m, lambda m: m / 2],
        is_valid_variant=True,
    ),
    Mistake(
        MistakeId.TIMES_M,
        summary="multiplies by m, where it should divide",
        explanation="An average divides by m. Python works from left to right, so 1 / 2 * m means "
        "(1 / 2) * m, not 1 / (2 * m).",
        cost_factors=[lambda m: m * m, lambda m: 2 * m * m, lambda m: 4 * m * m],
        gradient_factors=[lambda m: m * m, lambda m: m * m / 2, lambda m: 2 * m * m],
    ),
    Mistake(
        MistakeId.DIVIDED_TWICE,
        summary="divides by m twice",
        explanation="An average divides by m once, and a mean has already done that.",
        cost_factors=[lambda m: 1 / m, lambda m: 2 / m],
        gradient_factors=[lambda m: 1 / m, lambda m: 2 / m],
    ),
)

_STEP_MISTAKES = (
    Mistake(
        MistakeId.NO_UPDATE,
        summary="leaves {name} unchanged",
        explanation="A step must calculate new values of both w and b, and store them for the "
        "next step.",
        detected_in=Context.STEP | Context.PROGRAM,
    ),
    Mistake(
        MistakeId.MISSING_RATE,
        summary="moves by the whole gradient",
        explanation="The gradient must be multiplied by the learning rate, for both w and b.",
        detected_in=Context.STEP | Context.PROGRAM,
    ),
    Mistake(
        MistakeId.FIXED_RATE,
        summary="ignores the learning rate that it is given",
        hint="Look for a fixed number, or a variable from outside the function, in place of the "
        "parameter.",
        detected_in=Context.STEP,
    ),
    Mistake(
        MistakeId.MOVE_ONLY,
        summary="gives the size of the change, not the new value",
        explanation="A step starts from the old w and b, and subtracts the change from them.",
        hint="Check what you subtract from, and look for =- in place of -=.",
        decrements=[lambda update: -update.new_value, lambda update: update.new_value],
    ),
    Mistake(
        MistakeId.STOCHASTIC,
        summary="updates w and b after every example",
        explanation="That is stochastic gradient descent, which also works.",
        hint="This check asks for a step that adds up over all the examples first, and then "
        "updates w and b once.",
        detected_in=Context.STEP,
        is_valid_variant=True,
    ),
)

# What can still be said when no formula matches.
_UNMATCHED_MISTAKES = (
    Mistake(
        MistakeId.FIXED_COUNT,
        summary="works for only one number of examples",
        explanation="Count the examples inside the function, with len, so that it works on any "
        "data.",
        detected_in=Context.ANY_FUNCTION,
        is_valid_variant=True,
    ),
    Mistake(
        MistakeId.OUTSIDE_DATA,
        summary="ignores the data that it is given",
        explanation="It reads data from variables outside the function. Use the names of its "
        "parameters instead.",
        detected_in=Context.ANY_FUNCTION,
        is_valid_variant=True,
    ),
    Mistake(
        MistakeId.WRONG_DJ_DW,
        summary="gives the wrong dj_dw",
        hint=_TWO_SUMS_HINT,
        detected_in=Context.GRADIENT,
    ),
    Mistake(
        MistakeId.WRONG_DJ_DB,
        summary="gives the wrong dj_db",
        hint=_TWO_SUMS_HINT,
        detected_in=Context.GRADIENT,
    ),
    Mistake(
        MistakeId.WRONG_GRADIENT,
        summary="moves by something that is not the gradient",
        explanation="A step subtracts the learning rate times the mean of error * x from w, and "
        "the learning rate times the mean error from b.",
        hint="If you wrote the gradient as a function, try it with check_gradient.",
        detected_in=Context.STEP | Context.PROGRAM,
    ),
)

FORMULA_MISTAKES = (
    *_UPDATE_ORDER_MISTAKES,
    *_SUMMATION_MISTAKES,
    *_TERM_MISTAKES,
    *_ERROR_MISTAKES,
    *_LOOP_STATE_MISTAKES,
    *_FACTOR_MISTAKES,
    *_STEP_MISTAKES,
    *_UNMATCHED_MISTAKES,
)
