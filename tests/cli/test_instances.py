import pytest

import cbctt as package
from cbctt.solver.synthetic import make_impossible_instances, make_synthetic_instances


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "real").mkdir()
    for instance in make_synthetic_instances()[:8] + make_impossible_instances():
        package.write_instance(instance, tmp_path / "real" / f"{instance.name}.ectt")
    return tmp_path / "real"


def test_check_gives_reasons_and_witnesses(cbctt, folder, tmp_path):
    results = cbctt.json("check", folder, "--witnesses", tmp_path / "found", code=1)
    assert [each["verdict"] for each in results] == ["feasible"] * 8 + ["infeasible"] * 4
    assert "lectures, but" in results[-1]["reason"]
    assert len(list((tmp_path / "found").iterdir())) == 8
    cbctt("validate", folder / "synthetic-01.ectt", tmp_path / "found" / "synthetic-01.sol")


def test_check_goes_on_past_a_bad_file(cbctt, instance_file, tmp_path):
    (tmp_path / "bad.ctt").write_text("Courses: x")
    cbctt("check", instance_file)
    done = cbctt("check", tmp_path / "bad.ctt", instance_file, code=2)
    assert "bad.ctt:1: " in done.stderr
    assert done.stdout.startswith("term one: feasible")


def test_solve_gives_up_on_an_impossible_instance(cbctt, folder):
    path = folder / "synthetic-impossible-1.ectt"
    [result] = cbctt.json("solve", path, "--seconds", 3_600, code=1)
    assert (result["is_feasible"], result["cost"]) == (False, None)
    assert "lectures, but" in result["reason"]


def test_generate_is_fixed_by_its_seed_and_overwrites_nothing_else(cbctt, folder, tmp_path):
    def generate(out, *options, code=0):
        cbctt("generate", "--like", folder, "--count", 3, "--out", out, *options, code=code)
        return [package.read_instance(path).instance_id for path in sorted(out.iterdir())]

    first = generate(tmp_path / "a")
    assert len(set(first)) == 3
    assert generate(tmp_path / "a") == first != generate(tmp_path / "b", "--seed", 1)
    (folder / "synthetic-01.ectt").unlink()
    assert generate(tmp_path / "a", code=2) == first


@pytest.mark.parametrize("keep", ["feasible", "selected"])
def test_generate_delivers_the_count_asked_for(cbctt, folder, tmp_path, keep):
    options = ["--like", folder, "--count", 20, "--out", tmp_path / "out", "--keep", keep]
    options += ["--generator", "published"]
    names = [each["instance"] for each in cbctt.json("generate", *options)]
    assert len(set(names)) == len(list((tmp_path / "out").iterdir())) == 20
    assert names != [f"artificial-0-{index}" for index in range(20)]
    if keep == "feasible":
        cbctt("check", tmp_path / "out")


def test_the_structured_generator_is_the_default(cbctt, folder, tmp_path):
    [result] = cbctt.json("generate", "--like", folder, "--count", 1, "--out", tmp_path / "out")
    assert result["instance"] == "structured-0-0"


def test_selection_needs_infeasible_references():
    with pytest.raises(package.InputError, match=r"Selector cannot be trained.*0 are infeasible"):
        package.generate(make_synthetic_instances()[:4], 1, keep="selected")
