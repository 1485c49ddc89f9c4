import csv
import io
import math
import shutil

import duckdb
import networkx as nx
import pandas as pd
import pytest
from typer.testing import CliRunner

from cbctt import InputError, read_instance, read_timetable, validate
from cbctt.cli.main import app
from cbctt.flows.exporting.selection import find_table
from cbctt.flows.exporting.tables import stream_csv
from cbctt.warehouse.connection import read
from cbctt.warehouse.query import query
from cbctt.warehouse.workspace import Workspace

ESCAPING = "../=é<&\x01"
RENAMED = ("instances", "solver_runs", "solver_performance", "networks")


def export(workspace, *arguments):
    arguments = ["export", *map(str, arguments), "--workspace", str(workspace)]
    result = CliRunner().invoke(app, arguments, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


def rows_of(workspace, sql, *parameters):
    return query(Workspace(workspace), sql, parameters)[1]


def table_of(text):
    return pd.read_csv(io.StringIO(text), dtype={"run_id": str})


@pytest.fixture(scope="module")
def solved(demo):
    sql = "select distinct instance from marts.solver_runs where study = 'demo' order by 1"
    return [name for (name,) in rows_of(demo, sql)]


@pytest.fixture(scope="module")
def awkward(demo, solved, tmp_path_factory):
    """The demo with odd names, an instance never solved, a lost file and imported runs."""
    folder = tmp_path_factory.mktemp("awkward")
    shutil.copy(demo / "warehouse.duckdb", folder)
    with duckdb.connect(folder / "warehouse.duckdb") as connection:
        run = connection.execute
        for mart in RENAMED:
            for old, new in zip(solved, [ESCAPING, "-x", "-X"], strict=False):
                run(f"update marts.{mart} set instance = ? where instance = ?", [new, old])
        run("update marts.instances set path = 'gone.ectt' where instance = ?", [solved[3]])
        run(
            "update marts.solver_runs set is_feasible = false, cost = null where instance = ?",
            [solved[4]],
        )
        run("update marts.solver_runs set (seed, budget, cpu_seconds) = (null, null, null)")
        run("update marts.solver_performance set mean_cost = null where instance = ?", [solved[4]])
        run(
            "insert into marts.solver_performance by name "
            "select distinct study, instance, instance_id, unnest(['My solver', 'my-solver']) "
            "as solver, 7 as mean_cost from marts.solver_performance where instance = '-x'"
        )
        run(
            "create table results.odd as from (values ('=1+1', -3, -0.5, ['a']), "
            "('é\"\n,', null, '-inf'::double, null), (' @a', 1, 1e-9, [])) as t(text, i, x, list)"
        )
    return folder


def test_every_table_exports_whole(demo):
    with read(Workspace(demo)) as connection:
        for (name,) in connection.execute(
            "select table_schema || '.' || table_name from information_schema.tables "
            "where table_schema in ('marts', 'results')"
        ).fetchall():
            text = b"".join(stream_csv(find_table(connection, name))).decode()
            header, *rows = csv.reader(io.StringIO(text))
            assert header == connection.sql(f"from {name}").columns
            assert [(len(rows),)] == connection.sql(f"select count(*) from {name}").fetchall()


def test_csv_keeps_text_as_text_and_numbers_as_numbers(awkward, tmp_path):
    export(awkward, "csv", "odd", "-o", tmp_path / "odd.csv")
    assert (tmp_path / "odd.csv").read_bytes().decode() == (
        '\ufeff"text","i","x","list"\n"\'=1+1",-3,-0.5,"[a]"\n"é""\n,",,,\n"\' @a",1,1e-9,"[]"\n'
    )


def test_csv_begins_before_the_last_row_is_read():
    with duckdb.connect() as connection:
        connection.execute(
            "create schema marts; create view marts.long as "
            "select if(i < 20_000_000, i, error('read too far')) as i from range(1e12::long) t(i)"
        )
        chunks = stream_csv(find_table(connection, "long"))
        assert (next(chunks), next(chunks)[:4]) == (b'"i"\n', b"0\n1\n")


def test_filters_reach_through_ids(demo, solved):
    where = [f"--where=instance={name}" for name in solved[:2]]
    options = ["--study=demo", "--where=position=1", "--columns=run_id,cost"]
    table = table_of(export(demo, "csv", "plateaus", *where, *options).stdout)
    assert sorted(table.itertuples(index=False)) == rows_of(
        demo,
        "select run_id, cost from marts.plateaus inner join marts.networks using (network_id) "
        "where study = 'demo' and instance in (?, ?) and position = 1 order by all",
        *solved[:2],
    )


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("csv", "name a table\nThere are: .*marts.networks"),
        ("csv plateau", 'did you mean "marts.plateaus"'),
        ("csv plateaus --study x'--", 'no study "x\'--"\nThere are: demo'),
        ("csv studies --columns sead", 'no column "sead"; did you mean "seed"'),
        ("csv studies --where seed=x", 'no seed "x"'),
        ("csv studies --where seed", "needs COLUMN=VALUE"),
        ("graphml nothing", 'no network of "nothing"\nThere are: .*-X, -x'),
        ("graphml --where instance=-x", "name one sampler.*\nThere are: ils_neutral, ils_strict"),
        ("matilda --where instance=-x", "needs 3 features that vary"),
        ("timetables", "name a folder"),
    ],
)
def test_a_wrong_choice_says_what_there_is(awkward, line, message):
    with pytest.raises(InputError, match=message):
        export(awkward, *line.split())


def test_only_force_replaces_a_different_file(awkward, tmp_path):
    path = tmp_path / "mine.csv"
    path.write_text("mine")
    with pytest.raises(InputError, match="--force replaces it"):
        export(awkward, "csv", "studies", "-o", path)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["mine"]
    export(awkward, "csv", "studies", "-o", path, "--force")
    export(awkward, "csv", "studies", "-o", path)
    assert "demo" in path.read_text(encoding="utf-8")
    with pytest.raises(InputError, match="this is a database"):
        export(awkward, "csv", "studies", "-o", awkward / "warehouse.duckdb", "--force")


def test_latex_moves_what_rows_share_into_the_caption(demo):
    text = export(demo, "latex", "solver_performance", "--where", "solver=sa").stdout
    assert r"\caption{Solver performance: study demo, solver sa.}" in text
    sql = "select instance, feasible_runs from marts.solver_performance where solver = 'sa'"
    for instance, runs in rows_of(demo, sql):
        assert f"\n{instance} & ${runs}$ & " in text


def test_networkx_reads_the_longest_network(awkward):
    text = export(awkward, "graphml", ESCAPING, "--where", "sampler=ils_strict").stdout
    graph = nx.parse_graphml(text, node_type=int)
    [(network,)] = rows_of(
        awkward,
        "select arg_max(network_id, budget) from marts.networks "
        "where instance = ? and sampler = 'ils_strict'",
        ESCAPING,
    )
    assert (graph.is_directed(), graph.graph["instance"]) == (True, "../=é<&\ufffd")
    assert sorted(graph.edges(data="weight")) == rows_of(
        awkward,
        "select from_cost, to_cost, weight from marts.fitness_edges where network_id = ? "
        "order by all",
        network,
    )
    assert [(cost, n["is_sink"], n["fitness_group"]) for cost, n in graph.nodes.items()] == rows_of(
        awkward,
        "select cost, is_sink, fitness_group from marts.fitness_nodes where network_id = ? "
        "order by cost",
        network,
    )
    assert export(awkward, "graphml", network).stdout == text


def test_timetables_have_the_best_costs(demo, tmp_path):
    export(demo, "timetables", "-o", tmp_path)
    costs = {}
    for path in tmp_path.glob("*.sol"):
        instance = read_instance(path.with_suffix(".ctt"))
        validation = validate(instance, read_timetable(path, instance))
        assert (validation.is_feasible, instance.daily_lecture_bounds) == (True, None)
        costs[path.stem] = validation.cost
    assert costs == dict(
        rows_of(demo, "select instance, min(cost) from marts.solver_runs group by 1")
    )


def test_timetables_stay_in_their_folder(awkward, solved, tmp_path):
    notes = export(awkward, "timetables", "-o", tmp_path / "best").stderr
    assert [each.name for each in tmp_path.iterdir()] == ["best"]
    stems = {each.stem.casefold() for each in (tmp_path / "best").glob("*.sol")}
    assert "..%2f=é%3c&%01" in stems
    assert len(stems) == len(solved) - 1
    assert f"{solved[3]} gets no .ctt" in notes
    assert f"{solved[4]} is left out" in notes


def test_one_file_in_the_way_stops_all_timetables(demo, solved, tmp_path):
    (tmp_path / f"{solved[-1]}.sol").write_text("mine")
    with pytest.raises(InputError, match="a different file is already here"):
        export(demo, "timetables", "-o", tmp_path)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["mine"]


def test_matilda_gets_complete_features_and_mean_costs(awkward, solved):
    table = table_of(export(awkward, "matilda").stdout).set_index("instances")
    assert len(table) == len(solved) - 1
    assert table.columns.str.fullmatch(r"source|(feature|algo)_[a-z0-9_]+").all()
    features = table.filter(like="feature_")
    assert features.notna().all().all()
    upper = features.quantile(0.75, interpolation="higher")
    assert (features.quantile(0.25, interpolation="lower") < upper).all()
    [expected] = rows_of(
        awkward,
        "select any_value(lectures), arg_max(networks.mean_cost, budget), any_value(p.mean_cost) "
        "from marts.instances inner join marts.networks using (instance) "
        "inner join marts.solver_performance as p using (instance) "
        "where instance = '-x' and sampler = 'ils_strict' and solver = 'sa'",
    )
    columns = ["feature_lectures", "feature_ils_strict_mean_cost", "algo_sa"]
    assert table.loc["'-x", columns].tolist() == pytest.approx(expected)
    assert table.loc["'-x", ["algo_my_solver", "algo_my_solver_2"]].tolist() == [7, 7]
    assert math.isnan(table.loc["'-X", "algo_my_solver"])
