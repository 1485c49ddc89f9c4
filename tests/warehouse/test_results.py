import duckdb
import numpy as np
import pandas as pd
import pytest

from cbctt.warehouse.results import replace_results


@pytest.fixture
def connection():
    with duckdb.connect() as connection:
        yield connection


def stored(connection):
    return connection.execute("from results.scores order by all").fetchall()


def columns(connection):
    return connection.execute(
        "select column_name, data_type, comment from duckdb_columns() where table_name = 'scores'"
    ).fetchall()


def test_only_the_named_study_is_replaced(connection):
    for study, values in [("o'clock", [1.0, 2.0]), ("other", [3.0]), ("o'clock", [np.nan])]:
        replace_results(connection, "scores", study, pd.DataFrame({"r2": values}), {})
    assert stored(connection) == [("o'clock", None), ("other", 3.0)]


def test_an_empty_frame_gives_types_and_comments(connection):
    kinds = {"name": "string", "any": object, "order": "int64", "r2": float, "is_best": bool}
    frame = pd.DataFrame(columns=list(kinds)).astype(kinds)
    replace_results(connection, "scores", "s", frame, {"r2": "It's R².", "absent": "Unused."})
    assert columns(connection) == [
        ("study", "VARCHAR", "The study's name."),
        ("name", "VARCHAR", None),
        ("any", "VARCHAR", None),
        ("order", "BIGINT", None),
        ("r2", "DOUBLE", "It's R²."),
        ("is_best", "BOOLEAN", None),
    ]


def test_a_type_guessed_from_an_empty_frame_does_not_stick(connection):
    replace_results(connection, "scores", "a", pd.DataFrame({"kept": []}, dtype=object), {})
    replace_results(connection, "scores", "b", pd.DataFrame({"kept": [["x", "y"]]}), {})
    assert stored(connection) == [("b", ["x", "y"])]


def test_a_new_column_is_null_for_other_studies(connection):
    replace_results(connection, "scores", "a", pd.DataFrame({"r2": [0.5]}), {"r2": "Old."})
    replace_results(
        connection, "scores", "b", pd.DataFrame({"n": [4], "r2": [0.25]}), {"n": "New."}
    )
    assert stored(connection) == [("a", 0.5, None), ("b", 0.25, 4)]
    assert columns(connection)[1:] == [("r2", "DOUBLE", "Old."), ("n", "BIGINT", "New.")]


def test_categories_may_differ_between_studies(connection):
    for study in "ab":
        frame = pd.DataFrame({"solver": pd.Categorical([study * 2])})
        replace_results(connection, "scores", study, frame, {})
    assert stored(connection) == [("a", "aa"), ("b", "bb")]
