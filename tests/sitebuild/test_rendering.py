"""The HTML that the build produces from one sample page."""

import json

import pytest
from bs4 import BeautifulSoup
from support.project import append_text, copy_project, remove_web_code, run_mkdocs_build

pytestmark = pytest.mark.slow

MARKS_DATASET = 'marks = Dataset("Marks", [1, 2.5, 4], [42, 50, 55], "hours", "mark")\n'
PAGE = r"""# Home

<!-- figures -->

It costs $200,000, or $300,000 with a garden.

The cost is {{J(marks, 10, 30)}}.

{{ data_table(marks) }}

```python title="<a>.py" hl_lines="1"
print(f"<b>bold</b> & $x$ {{ {1} }}")
```

```python title="pandas"
import pandas
```

```python title="marks"
x, y = {{ marks.x }}, {{ marks.y }}
print(sum(y))
```

```python title="separate"
#| code: separate
#| alt: Separate.
import matplotlib.pyplot as plt
plt.plot([1, 2])
```

```python
#| code: fallback
#| alt: Fallback.
import matplotlib.pyplot as plt
plt.plot([1, 2])
```

```python
#| code: fallback-folded
#| alt: Folded.
import matplotlib.pyplot as plt
plt.plot([1, 2])
```

## The rate $\alpha$

The fraction is $\frac{1}{2m} < 1$.
"""


@pytest.fixture(scope="module")
def sample_site(tmp_path_factory):
    project = copy_project(tmp_path_factory.mktemp("rendering"), {"index.md": PAGE})
    append_text(project / "src/costscape/datasets.py", MARKS_DATASET)
    build = run_mkdocs_build(remove_web_code(project), project / "site")
    assert build.returncode == 0, build.stderr
    return project / "site"


@pytest.fixture(scope="module")
def html(sample_site):
    return BeautifulSoup((sample_site / "index.html").read_text("utf-8"), "html.parser")


def find_snippet(html, title):
    return html.find(class_="filename", string=title).find_parent(class_="snippet")


def test_dollar_amounts_are_not_math(html):
    assert "It costs $200,000, or $300,000 with a garden." in html.text


def test_printed_markup_stays_text(html):
    output = find_snippet(html, "<a>.py").select_one(".snippet-output")
    assert output.text == "<b>bold</b> & $x$ { 1 }\n"


def test_expression_is_evaluated_on_a_new_dataset(html):
    assert "The cost is 42.33333." in html.text  # The errors are −2, 5 and 15, and 254 / 6 = 42.3.


def test_data_table_lists_each_example(html):
    assert [cell.text for cell in html.select("td")] == ["1", "42", "2.5", "50", "4", "55"]


def test_block_shows_and_executes_the_substituted_literals(html):
    snippet = find_snippet(html, "marks")
    assert snippet.code.text.startswith("x, y = [1.0, 2.5, 4.0], [42, 50, 55]\n")
    assert snippet.select_one(".snippet-output").text == "147\n"


def test_hl_lines_highlights_its_line(html):
    assert find_snippet(html, "<a>.py").select_one(".hll").text.startswith("print")


def test_only_a_block_that_the_browser_can_execute_is_runnable(html):
    assert find_snippet(html, "marks").has_attr("data-runnable")
    assert not find_snippet(html, "pandas").has_attr("data-runnable")


def test_separate_figure_moves_to_its_target(html):
    assert html.h1.find_next_sibling().img["alt"] == "Separate."
    assert find_snippet(html, "separate").img is None


@pytest.mark.parametrize(("alt", "shows_code"), [("Fallback.", False), ("Folded.", True)])
def test_fallback_shows_its_code_only_if_folded(html, alt, shows_code):
    block = html.find(alt=alt).find_parent(attrs={"data-code": "fallback"})
    assert (block.code is not None) == shows_code


def test_math_is_rendered_by_katex(html):
    assert len(html.select("article :is(h2, p) .katex")) == 2


def test_math_is_plain_text_in_the_table_of_contents(html):
    assert html.select_one(".md-nav--secondary a").text.strip() == "The rate α"


def test_math_is_plain_text_in_the_search_index(sample_site):
    section = json.loads((sample_site / "search/search_index.json").read_bytes())["docs"][-1]
    assert section["title"] == "The rate α"
    assert "The fraction is (1/2m) &lt; 1." in section["text"]
