"""The docs' commands, programs and study files, in a copy of the demo with the files they name."""

import re
import shlex
import shutil
from functools import partial
from pathlib import Path
from unittest.mock import create_autospec

import pytest
import typer
from typer.testing import CliRunner

from cbctt import read_instance, run_study, solve, write_timetable
from cbctt.cli.main import app
from cbctt.flows import launch
from cbctt.flows.study_file import BUILT_IN, parse_study
from cbctt.flows.study_flow import Outcome
from cbctt.models.classification import forests

ROOT = Path(__file__).resolve().parents[2]
# The last page drops what the others use.
PAGES = sorted([ROOT / "README.md", *ROOT.glob("docs/*.md")], key=lambda p: p.stem == "unattended")
# A later option overrides an earlier one.
BRIEFLY = {"solve": ["--seconds", "0.1"], "generate": ["--count", "2"]}
SMALL = {"seconds": 0.1, "count": 2, "repeats": 1}


def blocks(language, pages=PAGES):
    pattern = re.compile(rf"^ *```{language}\n(.*?)^ *```", re.S | re.M)
    return [block for page in pages for block in pattern.findall(page.read_text(encoding="utf-8"))]


LINES = [
    shlex.split(line.removeprefix("uv run "), comments=True)
    for block in blocks("sh")
    for line in block.replace("\\\n", "").splitlines()
]
COMMANDS = [words[1:] for words in LINES if words[:1] == ["cbctt"]]


def is_endless(words):
    """It takes minutes, for ever or the internet. Other tests run these on a small scale."""
    is_built_in = words == ["run"] or (words[0] == "run" and words[1] in BUILT_IN)
    return is_built_in or words[0] in ("serve", "fetch", "realism")


@pytest.fixture
def lab(demo, tmp_path):
    root = shutil.copytree(demo, tmp_path / "lab")
    first, second, *_ = sorted(root.glob("synthetic/synthetic-0*"))
    shutil.copy(first, root / "spring.ectt")
    for folder in ("other-terms", "my-instances", "timetables"):
        (root / folder).mkdir()
    for folder in ("other-terms", "my-instances"):
        for path in (first, second):
            shutil.copy(path, root / folder)
    timetable = solve(read_instance(first), "hls", iterations=1_000).timetable
    for path in (root / "spring.sol", root / "timetables" / f"{first.stem}.sol", root / "ready"):
        write_timetable(timetable, path)
    (root / "mine").write_text('#!/bin/sh\ncp ready "$2"\n')
    (root / "mine").chmod(0o755)
    (root / "mine.toml").write_text(next(b for b in blocks("toml") if "[solvers.mine]" in b))
    (root / "spring.toml").write_text('instances = "spring.ectt"\n[solving]\niterations = 1000\n')
    (root / "trace.csv").write_text(f"instance,run,cost\n{first.stem},a,9\n{first.stem},a,7\n")
    return root


def test_the_commands_run(cbctt, lab, monkeypatch):
    brief = [words for words in COMMANDS if not is_endless(words)]
    assert len(brief) > 20
    monkeypatch.chdir(lab)
    for name, *arguments in dict.fromkeys(map(tuple, brief)):
        words = [name, *arguments, *BRIEFLY.get(name, [])]
        if name in ("run", "solve"):  # They change their process's environment or signals.
            cbctt(*words)
        else:
            result = CliRunner().invoke(app, words, catch_exceptions=False)
            assert result.exit_code == 0, (words, result.output)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks("python", [page])], ids=lambda page: page.name
)
def test_the_programs_run(lab, page, monkeypatch):
    # Other tests run whole studies, so this one only has its arguments and fields checked.
    outcome = Outcome(*[None] * len(Outcome._fields))
    monkeypatch.setattr(launch, "run_study", create_autospec(run_study, return_value=outcome))
    few_trees = partial(forests.RandomForestClassifier, n_estimators=2)
    monkeypatch.setattr(forests, "RandomForestClassifier", few_trees)
    monkeypatch.setattr("cbctt.models.regression.splits.MAX_SPLITS", 20)
    monkeypatch.chdir(lab)
    program = "\n".join(blocks("python", [page]))
    exec(re.sub(r"\b(seconds|count|repeats)=\d+", lambda m: f"{m[1]}={SMALL[m[1]]}", program), {})


@pytest.mark.parametrize("words", [words for words in COMMANDS if is_endless(words)], ids=" ".join)
def test_the_endless_commands_parse(words):
    command = typer.main.get_command(app).commands[words[0]]
    assert command.make_context(words[0], words[1:]).args == []


def test_the_scripts_exist():
    scripts = [word for words in LINES for word in words if word.endswith(".py")]
    assert scripts
    assert [script for script in scripts if not (ROOT / script).is_file()] == []


@pytest.mark.parametrize("text", blocks("toml"))
def test_the_study_files_are_valid(text, tmp_path):
    (tmp_path / "study.toml").write_text(text)
    assert parse_study(tmp_path / "study.toml").instances


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading).replace(" ", "-").lower() for heading in headings}


def test_the_links_lead_to_files_and_headings():
    links = [
        (page.parent / target if target else page, anchor)
        for page in PAGES
        for target, anchor in re.findall(
            r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")
        )
    ]
    assert links
    assert [path for path, _ in links if not path.exists()] == []
    known = {path: anchors(path) for path in {path for path, anchor in links if anchor}}
    assert [(path, anchor) for path, anchor in links if anchor and anchor not in known[path]] == []
