from pathlib import Path

import pytest

from cbctt import InputError, write_instance
from cbctt.flows.sources import read_sources, resolve_source
from cbctt.solver.synthetic import make_synthetic_instances

FIRST, SECOND, *_ = make_synthetic_instances()


def test_a_folder_as_people_keep_it(tmp_path):
    (tmp_path / "old").mkdir()
    for instance, name in [
        (FIRST, "a.ectt"),
        (FIRST, "a.ctt"),
        (SECOND, "old/a.ectt"),
        (SECOND, "old/B.ECTT"),
        (SECOND, "unwanted.ectt"),
    ]:
        write_instance(instance, tmp_path / name)
    for name in ("._a.ectt", "notes.txt", "broken.ectt"):
        (tmp_path / name).write_text("no instance")
    inputs = read_sources(
        [str(tmp_path), str(tmp_path / "a.ctt")], ["unwanted", "unwnted"], tmp_path
    )
    assert [instance.name for instance in inputs.instances.values()] == ["B", "a"]
    assert inputs.idle_exclusions == ["unwnted"]
    broken, namesake = inputs.skipped
    assert "broken.ectt:1: expected a header line" in broken
    assert "old/a.ectt: a different instance has the same name" in namesake


def test_a_folder_with_nothing_to_use(tmp_path):
    with pytest.raises(InputError, match=r"there is no \.ctt or \.ectt file"):
        read_sources([str(tmp_path)], [], tmp_path)


def test_accents_in_a_file_name_match_however_they_are_stored(tmp_path):
    for name in ("e\u0301te\u0301.ectt", "hiver e\u0301.ectt", "\udce9t\udce9.ectt"):
        write_instance(FIRST, tmp_path / name)
    inputs = read_sources([str(tmp_path)], ["hiver é"], tmp_path)
    assert [instance.name for instance in inputs.instances.values()] == ["été"]
    assert [Path(resolve_source("été.ectt", tmp_path))] == list(inputs.instances)
    assert (len(inputs.skipped), inputs.idle_exclusions) == (1, [])
    assert "this path is not UTF-8" in inputs.skipped[0]
