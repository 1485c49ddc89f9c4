import pandas as pd
import pytest

from cbctt import InputError
from cbctt.flows.trace_file import read_traces

CLEAN = "instance,run,cost,cpu_seconds\nété,01,9,0.5\nété,1,4,0.25\nété,01,7,1\n"


def read(tmp_path, content):
    path = tmp_path / "trace.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return [(each.instance, each.run, each.plateaus.tolist()) for each in read_traces(path)]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        "\n\n" + CLEAN.replace(",", "; ").replace("\n", "\n\n"),
        CLEAN.replace("cpu_seconds", '"CPU seconds"')
        .replace("é", "e\u0301")
        .replace("9", "9.0")
        .strip(),
    ],
)
def test_a_trace_as_people_save_it(tmp_path, content):
    assert read(tmp_path, content) == [
        ("été", "01", [(1, 9, 1, 1, 0.5), (2, 7, 1, 2, 1.0)]),
        ("été", "1", [(1, 4, 1, 1, 0.25)]),
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("\n" + CLEAN.replace(",7,", ",7.5,"), ":5: cost must be a whole number"),
        (CLEAN.replace(",4,", ",,"), ":3: cost must be"),
        (CLEAN.replace("7,1", "7,0.1"), ":4: cpu_seconds counts from the start"),
        (
            CLEAN.replace(",", ";").replace(".", ","),
            ':2: cpu_seconds must be a number like 1.5, not "0,5"',
        ),
        (CLEAN.replace("cost", "costs"), 'no column "cost"; did you mean "costs"'),
        (CLEAN.replace(",1,4", ",,4"), ":3: run is empty"),
        (CLEAN + "a,b,1,2,3\n", ":5: this row has 5 cells"),
        (CLEAN.replace("été,1,", '"été,1,'), ":3: a quotation mark is not closed"),
        ("Traces\n\n" + CLEAN, ":1: this is above the header, which is on line 3"),
        (
            CLEAN.replace(",", ";").replace("9", "9.000"),
            ":2: cost could have decimals or thousands",
        ),
        ("instance,run,cost,position\na,1,5,3\na,1,6,3\n", ":3: this position comes twice"),
        ("instance,run,cost\n", "no plateau"),
        ("", "expected a header"),
    ],
)
def test_a_faulty_trace_is_explained(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, content)


def test_parquet_from_pandas_with_an_index_and_durations(tmp_path):
    path, durations = tmp_path / "trace.parquet", pd.to_timedelta([0.5, 2], "s")
    rows = pd.DataFrame({"instance": "a", "run": 1, "cost": [9, 7], "cpu_seconds": durations})
    rows.set_index(["instance", "run"]).to_parquet(path)
    [trace] = read_traces(path)
    assert trace.plateaus["cpu_seconds"].tolist() == [0.5, 2]
    rows.assign(cpu_seconds=pd.Timestamp(2020, 1, 1) + durations).to_parquet(path)
    with pytest.raises(InputError, match=":1: cpu_seconds must be a number"):
        list(read_traces(path))
