"""Variable names, drawn from the conventions of different courses and tutorials."""

from dataclasses import dataclass
from random import Random

DATA_NAMES = [
    ("x", "y"),
    ("X", "Y"),
    ("X", "y"),
    ("xs", "ys"),
    ("x_train", "y_train"),
    ("hours", "scores"),
    ("experience", "salary"),
]
# Each row has w, b, their two derivatives, and the example count.
PARAMETER_NAMES = [
    ("w", "b", "dj_dw", "dj_db", "m"),
    ("w", "b", "dw", "db", "n"),
    ("m", "c", "D_m", "D_c", "n"),
    ("m", "b", "m_gradient", "b_gradient", "N"),
    ("theta1", "theta0", "grad1", "grad0", "m"),
    ("slope", "intercept", "d_slope", "d_intercept", "count"),
    ("weight", "bias", "weight_grad", "bias_grad", "n_samples"),
    ("p", "q", "g1", "g2", "size"),
]
RATE_NAMES = ["alpha", "learning_rate", "lr", "eta", "L", "step_size"]
STEP_COUNT_NAMES = ["epochs", "iterations", "num_iters", "n_steps", "max_iter"]
PREDICTION_NAMES = ["y_pred", "y_hat", "f_wb", "prediction", "h", "guess"]
ERROR_NAMES = ["error", "err", "diff", "residual", "e"]
COST_NAMES = [("cost", "cost_history"), ("loss", "losses"), ("J", "J_history")]
TRAINING_FUNCTION_NAMES = ["gradient_descent", "train", "fit_line", "run"]


@dataclass(frozen=True)
class Names:
    """The name that a generated program gives to each of its variables and functions."""

    x: str
    y: str
    w: str
    b: str
    dj_dw: str
    dj_db: str
    example_count: str
    rate: str
    step_count: str
    prediction: str
    error: str
    cost: str
    history: str
    training_function: str


def choose_names(generator: Random) -> Names:
    """Return a random set of names."""
    return Names(
        *generator.choice(DATA_NAMES),
        *generator.choice(PARAMETER_NAMES),
        generator.choice(RATE_NAMES),
        generator.choice(STEP_COUNT_NAMES),
        generator.choice(PREDICTION_NAMES),
        generator.choice(ERROR_NAMES),
        *generator.choice(COST_NAMES),
        generator.choice(TRAINING_FUNCTION_NAMES),
    )
