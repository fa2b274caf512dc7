"""The whole catalog of mistakes, in order of precedence."""

from collections.abc import Callable, Mapping
from types import MappingProxyType

from costcheck.mistakes.definitions import Context, Mistake
from costcheck.mistakes.formula_catalog import FORMULA_MISTAKES
from costcheck.mistakes.ids import MistakeId
from costcheck.mistakes.run_catalog import RUN_MISTAKES

# When several mistakes are found, or several explain the same values, the first has precedence.
MISTAKES: tuple[Mistake, ...] = (*FORMULA_MISTAKES, *RUN_MISTAKES)

# For duplicate ids, `reversed` keeps the first entry.
MISTAKES_BY_ID: Mapping[MistakeId, Mistake] = MappingProxyType(
    {mistake.id: mistake for mistake in reversed(MISTAKES)}
)


def document_mistakes[Function](context: Context) -> Callable[[Function], Function]:
    """Return a decorator that replaces {mistakes} in a docstring with the ids for `context`."""
    ids = dict.fromkeys(mistake.id for mistake in MISTAKES if context in mistake.contexts)
    id_list = ", ".join(f"`{mistake_id}`" for mistake_id in ids)

    def fill_docstring(function: Function) -> Function:
        """Return `function`, with the ids written into its docstring."""
        function.__doc__ = (function.__doc__ or "").replace("{mistakes}", id_list)
        return function

    return fill_docstring
