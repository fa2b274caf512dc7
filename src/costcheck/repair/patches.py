"""A patch: text replacements in a learner's program, which keep its layout and comments."""

from dataclasses import replace
from typing import NamedTuple

from costcheck.analysis import Sources
from costcheck.results import SourceLocation
from costcheck.source import Span


class Replacement(NamedTuple):
    """The characters `span` of the file `path` become `text`."""

    path: str
    span: Span
    text: str


type Patch = tuple[Replacement, ...]  # The first replacement is at the faulty line.


def apply_patch(patch: Patch, sources: Sources) -> Sources:
    """Return `sources` with `patch` applied to their Python text."""
    patched = dict(sources)
    for path, (start, end), text in sorted(patch, reverse=True):
        old_text = patched[path].python_text
        # A span can start just past a last line that has no line break.
        new_text = (old_text + "\n")[:start] + text + old_text[end:]
        patched[path] = replace(patched[path], python_text=new_text)
    return patched


def locate_patch(patch: Patch, sources: Sources) -> SourceLocation:
    """Return the line of the first replacement of `patch`."""
    path, span, _ = patch[0]
    return SourceLocation(path, sources[path].python_text.count("\n", 0, span.start) + 1)
