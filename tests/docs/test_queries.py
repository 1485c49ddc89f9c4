import re
import runpy
import shlex
from pathlib import Path

import pytest

from cbctt.warehouse.query import query
from cbctt.warehouse.workspace import Workspace

ROOT = Path(__file__).resolve().parents[2]
QUERIES = [
    pytest.param(page.name, sql, id=f"{page.name}-{number}")
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    for number, sql in enumerate(
        re.findall(r"^ *```sql\n(.*?)^ *```", page.read_text(encoding="utf-8"), re.S | re.M), 1
    )
]


def test_the_ready_queries_are_found():
    assert sum(each.values[0] == "queries.md" for each in QUERIES) >= 10


@pytest.mark.parametrize(("page", "sql"), QUERIES)
def test_query_runs(demo, page, sql):
    _, rows = query(Workspace(demo), sql)
    assert rows or page != "queries.md"


def test_the_dictionary_is_up_to_date(demo):
    generator = runpy.run_path(str(ROOT / "docs/make_dictionary.py"))
    assert generator["PAGE"].read_text(encoding="utf-8") == generator["format_dictionary"](demo), (
        "docs/dictionary.md is out of date. Regenerate it with\n"
        f"uv run python docs/make_dictionary.py {shlex.quote(str(demo))}"
    )
