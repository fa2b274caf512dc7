"""The site search ranks the expected page first for the queries that learners type."""

import json
import tomllib

import pytest
from playwright.sync_api import expect
from support.project import ROOT, copy_project, remove_web_code, run_mkdocs_build

# Most of these queries are not phrases in docs/search.toml. If the URL has an anchor, that section
# must also be the best one on its page.
QUERIES_BY_EXPECTED_URL = {
    "troubleshooting/#nan": [
        "cost is nan",
        "nan",
        "linear regression nan",
        "Linear Regression in Python gives inf",
        "NaN",
        "RuntimeWarning",
        "runtime warning",
        "OverflowError",
        "RuntimeWarning: overflow encountered in multiply",
        "why is my loss nan",
        "-inf",
        "my weights blow up",
        "loss exploded after few epochs",
    ],
    "troubleshooting/#missing-value": ["nan before the first step", "missing value"],
    "troubleshooting/#flips": ["J goes up", "loss going up instead of down", "loss fluctuating"],
    "troubleshooting/#b-never-moves": ["bias isn’t updating", "why doesn't b change"],
    "troubleshooting/#flat-line": ["my regression line is horizontal"],
    "troubleshooting/#negative": ["loss is negative", "linear regression negative cost"],
    "troubleshooting/#twice": ["my mse is twice sklearn's"],
    "troubleshooting/#caret": ["type error bitwise xor", "unsupported operand ^"],
    "troubleshooting/#keyerror": ["KeyError: 3"],
    "troubleshooting/#scaled": ["predictions way off after standardizing"],
    "lessons/line-and-errors/": ["residuals", "what is linear regression"],
    "lessons/line-and-errors/#the-line-predicts": [
        "what is b",
        "meaning of w?",
        "what does b mean",
    ],
    "lessons/cost-function/": [
        "J(w,b)",
        "vectorized",
        "vectorisation",
        "vectori",
        "loss",
        "what is a loss function",
        "rmse",
        "why divide by 2m",
        "why do we square the error",
    ],
    "lessons/cost-landscape/": ["visualize cost function", "how to read contour plots"],
    "lessons/exact-minimum/": ["minimize J", "local minima", "R^2", "is the cost function convex"],
    "lessons/gradient-descent/": ["gradiant decent", "optimization", "partial derivatives"],
    "lessons/learning-rate/": [
        "normalize",
        "normalisation",
        "standardization",
        "center the data",
        "learning rate",
        "lerning ra",
        "what alpha should i use",
        "do I need to scale my features",
    ],
    "lessons/real-data/": ["overfit", "underfitting", "outliers", "what is a test set"],
    "lessons/machine-learning/": ["machine learning", "regularization", "more than one feature"],
    "lessons/machine-learning/#neural-networks": [
        "neural network",
        "how are neural nets trained",
        "what does loss.backward do",
        "optimizer.zero_grad()",
    ],
    "lessons/machine-learning/#mini-batches": ["epoch", "what are epochs", "minibatch sgd"],
    "lessons/machine-learning/#scikit-learn": ["scikit-learn", "sklearn linear regression"],
    "reference/notation/": ["theta", "θ₁", "y hat"],
    "reference/package/": ["plot_contour", "max_learning_rate"],
    "reference/own-data/": ["load my csv file"],
    "install/": ["No module named 'costscape'"],
}
# Types each query, waits for Material to render its results, and returns the URL of the
# highest-scoring section of each page.
RUN_QUERIES = """async (queries) => {
    const input = document.querySelector(".md-search__input");
    const resultList = document.querySelector(".md-search-result__list");
    const resultCount = document.querySelector(".md-search-result__meta");
    const getScore = (link) => link.firstChild.dataset.mdScore;
    const urlsByQuery = {};
    for (const query of queries) {
        await new Promise((resolve) => {
            new MutationObserver((_, observer) => {
                observer.disconnect();
                resolve();
            }).observe(resultCount, { childList: true });
            input.value = query;
            input.dispatchEvent(new KeyboardEvent("keyup"));
        });
        urlsByQuery[query] = [...resultList.children].map((pageResult) => {
            const links = [...pageResult.querySelectorAll("a")];
            return links.sort((a, b) => getScore(b) - getScore(a))[0].href;
        });
    }
    return urlsByQuery;
}"""


@pytest.fixture
def search(page, site_url):
    """Open the search box. Return a function from queries to each query's ranked relative URLs."""
    page.goto(site_url + "credits/")
    page.get_by_role("textbox", name="Search").click()
    expect(page.locator(".md-search-result__meta")).to_have_text("Type to start searching")

    def run_queries(queries):
        urls_by_query = page.evaluate(RUN_QUERIES, list(queries))
        return {
            query: [url.removeprefix(site_url) for url in urls]
            for query, urls in urls_by_query.items()
        }

    return run_queries


def find_wrong_top_results(search, expected_urls):
    """Return the top URL of each query whose top result is not its entry in `expected_urls`."""
    wrong_results = {}
    for query, urls in search(expected_urls).items():
        top_url = urls[0] if urls else "no result"
        top_page_url = top_url.partition("#")[0]
        if expected_urls[query] not in (top_url, top_page_url):
            wrong_results[query] = top_url
    return wrong_results


def test_learner_query_ranks_the_expected_page_first(search):
    expected_urls = {
        query: url for url, queries in QUERIES_BY_EXPECTED_URL.items() for query in queries
    }
    assert find_wrong_top_results(search, expected_urls) == {}


def test_overfit_and_underfit_also_find_the_cases_that_tutorials_call_so(search):
    results = search(["overfit", "underfit"])
    assert any(url.startswith("cases/too-steep/") for url in results["overfit"][:3])
    assert any(url.startswith("cases/too-shallow/") for url in results["underfit"][:3])


def test_each_listed_phrase_ranks_its_page_first(search, site):
    phrases_by_target = tomllib.loads((ROOT / "docs/search.toml").read_text("utf-8"))["phrases"]
    sections = json.loads((site / "search/search_index.json").read_bytes())["docs"]
    expected_urls = {
        phrase: section["location"].partition("#")[0]
        for section in sections
        for phrase in section.get("phrases", [])
    }
    # The counts differ if a phrase is listed twice, or did not reach the index.
    assert len(expected_urls) == sum(map(len, phrases_by_target.values()))
    assert find_wrong_top_results(search, expected_urls) == {}


def test_query_without_a_known_word_has_no_results(search):
    assert search(["*", "zzzqqq", "the"]) == {"*": [], "zzzqqq": [], "the": []}


def test_markup_and_prototype_names_in_a_query_are_plain_text(search, page):
    search(["constructor __proto__", "<img src=x onerror=alert(1)> cost"])
    expect(page.locator(".md-search-result__item").first).to_be_visible()
    expect(page.locator(".md-search-result img")).to_have_count(0)


@pytest.mark.usefixtures("search")
def test_top_result_highlights_the_query_and_opens_on_enter(page, site_url):
    page.keyboard.type("cost is nan")
    heading = page.locator(".md-search-result__item a[href$='#nan'] h2")
    expect(heading.locator("mark")).to_have_text(["cost", "nan"])
    page.keyboard.press("Enter")
    expect(page).to_have_url(site_url + "troubleshooting/#nan")


@pytest.mark.usefixtures("search")
def test_search_says_so_when_its_engine_cannot_be_downloaded(page):
    page.context.route("**/search-engine-*.js", lambda route: route.fulfill(status=404))
    page.keyboard.type("cost")
    expect(page.locator(".md-search-result__item")).to_contain_text("could not be loaded")


@pytest.mark.slow
def test_phrase_for_a_missing_page_or_heading_fails_the_build(tmp_path):
    search_terms = """
        [phrases]
        "index.md#present" = ["first"]
        "index.md#missing" = ["second"]
        "missing.md" = ["third"]
    """
    pages = {"index.md": "# Home\n\n## Present", "search.toml": search_terms}
    project = remove_web_code(copy_project(tmp_path, pages))
    result = run_mkdocs_build(project, project / "site")
    assert result.returncode != 0
    assert "'index.md#missing'" in result.stderr
    assert "'missing.md'" in result.stderr
    assert "'index.md#present'" not in result.stderr
