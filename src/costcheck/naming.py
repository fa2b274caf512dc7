"""Guess the role of a variable or a function from the words in its name."""

import re
from enum import StrEnum
from functools import cache


class Role(StrEnum):
    """What a name suggests that its value is."""

    GRADIENT = "gradient"
    COST = "cost"
    STEP_COUNT = "step_count"
    LEARNING_RATE = "learning_rate"
    PREDICTION = "prediction"
    ERROR = "error"
    X = "x"
    Y = "y"
    W = "w"
    B = "b"
    THETA = "theta"  # w and b together
    POINTS = "points"  # x and y together
    EXAMPLE_COUNT = "example_count"


# A name has the first role of which it holds a word. So `y_pred` is a prediction and not y, and
# `grad_w` is a gradient and not w.
_WORDS_BY_ROLE = {
    Role.GRADIENT: "gradient gradients grad grads derivative derivatives deriv partial partials "
    "d dj dw db dm dc dl del delta",
    Role.COST: "cost costs loss losses j mse sse rss objective",
    Role.STEP_COUNT: "iterations iteration iters iter epochs epoch steps niter numiters",
    Role.LEARNING_RATE: "rate lr alpha eta learningrate stepsize step learning",
    Role.PREDICTION: "pred preds predict predicted prediction predictions hat yhat ypred guess "
    "guesses h hypothesis estimate estimates fitted",
    Role.ERROR: "error errors err residual residuals",
    Role.X: "x xs xi x1 feature features input inputs",
    Role.Y: "y ys yi target targets label labels truth true actual observed outputs",
    Role.W: "w ws w1 m k slope weight coef coefficient theta1 beta1 b1 t1 a1",
    Role.B: "b bs c w0 intercept bias theta0 beta0 b0 t0 a0",
    Role.THETA: "theta thetas theta2 w2 b2 params parameters weights beta coefs coefficients "
    "coeffs",
    Role.POINTS: "points data dataset pairs examples",
    Role.EXAMPLE_COUNT: "n count samples",
}
# Case matters for these two: tutorials call the learning rate `L`, and `j` is an index, not J.
_ROLES_BY_EXACT_NAME = {"L": Role.LEARNING_RATE, "j": None}
_OTHER_METRIC_WORDS = frozenset({"abs", "absolute", "mae", "l1", "huber", "signed"})


@cache
def split_words(name: str) -> tuple[str, ...]:
    """Return the lower-case words of `name`.

    `self.learningRate` gives "self", "learning" and "rate". `theta_0` gives "theta0".
    """
    spaced_name = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()
    spaced_name = spaced_name.replace("θ", "theta").replace("α", "alpha").replace("η", "eta")
    joined_digits = re.sub(r"_(?=\d)", "", spaced_name)
    return tuple(re.findall(r"[a-z]+\d*", joined_digits))


@cache
def guess_role(name: str) -> Role | None:
    """Return the role that `name` suggests, or None.

    In a compound name such as `model.w` or `data["x"]`, the last part that has a role decides.
    """
    last_attribute = name.split(".")[-1].strip()
    if last_attribute in _ROLES_BY_EXACT_NAME:
        return _ROLES_BY_EXACT_NAME[last_attribute]
    for part in reversed(re.split(r"[.\[]", name)):
        words = set(split_words(part))
        for role, role_words in _WORDS_BY_ROLE.items():
            if not words.isdisjoint(role_words.split()):
                return role
    return None


def is_other_metric_name(name: str) -> bool:
    """Return whether `name` says that it measures the errors by something other than squares."""
    return not _OTHER_METRIC_WORDS.isdisjoint(split_words(name))
