"""The formula by which a loop updates the slope w and the intercept b.

It is the gradient of the cost J, times a constant, with any mistakes from the mistake catalog.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from costcheck.analysis.replay import Parameters
from costcheck.analysis.training_data import TrainingData
from costcheck.mistakes import MISTAKES_BY_ID, MistakeId, MistakeSet
from costscape.validation import FloatArray


@dataclass(frozen=True, eq=False)
class UpdateRule:
    """The formula that reproduces a loop's steps.

    Attributes:
        parameters: The variables for w and b, or for w alone.
        data: The x and y that the formula uses.
        mistakes: The mistakes in the step for each parameter.
        effective_rates: What multiplies the gradient of J in the step for each parameter. It is the
            learning rate times any constant factor, such as the 2 of the MSE.
        tolerance: The relative precision to which the formula matches.
        batch_size: How many examples a stochastic step uses, or None if a step uses them all.
        has_momentum: Whether each step keeps a part of the one before.
        has_array_parameters: Whether a step turns w or b into an array of several values.
    """

    parameters: Parameters
    data: TrainingData
    mistakes: tuple[MistakeSet, ...]
    effective_rates: FloatArray
    tolerance: float
    batch_size: int | None = None
    has_momentum: bool = False
    has_array_parameters: bool = False

    @property
    def is_correct(self) -> bool:
        """Whether neither parameter's step has a mistake."""
        return not any(self.mistakes)

    @property
    def has_intercept(self) -> bool:
        """Whether the loop fits b as well as w."""
        return len(self.parameters) == 2

    def list_mistaken(self, mistake_id: MistakeId) -> list[bool]:
        """Return, for each parameter, whether its step has the mistake `mistake_id`."""
        return [any(mistake.id is mistake_id for mistake in mistakes) for mistakes in self.mistakes]

    def add_mistake(
        self, mistake_id: MistakeId, applies: Sequence[bool] = (True, True)
    ) -> "UpdateRule":
        """Return this rule with `mistake_id` added to each parameter that `applies` selects."""
        mistakes = tuple(
            (*existing, MISTAKES_BY_ID[mistake_id]) if is_added else existing
            for existing, is_added in zip(self.mistakes, applies, strict=False)
        )
        return replace(self, mistakes=mistakes)
