from dataclasses import replace

from cbctt.flows.probe import probe_runs, probe_version
from cbctt.solver.synthetic import make_synthetic_instances


def test_the_probe_changes_only_with_its_version():
    small = make_synthetic_instances()[1]
    rooms = tuple(small.rooms[0]._replace(name=f"r{number}") for number in range(100))
    sizes = [small, replace(small, rooms=rooms[:20]), replace(small, rooms=rooms)]
    iterations = [[budget.amount for _, budget, _ in probe_runs(each)] for each in sizes]
    assert probe_version() == "anneal:1:900100 anneal:1:900101 hls:1:900102 ils_neutral:1:900103"
    assert iterations == [
        [41_505, 373_547, 273_935, 141_118],
        [346_278, 3_116_501, 2_285_434, 1_177_345],
        [1_369_673, 12_327_061, 9_039_845, 4_656_890],
    ]
