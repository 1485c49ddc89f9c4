from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import gaussian_kde

from cbctt.solver.counts import count
from cbctt.solver.errors import InputError
from cbctt.solver.formats.instance_reader import read_instance
from cbctt.solver.formats.instance_writer import write_instance
from cbctt.solver.generator import VERSIONS, Generator
from cbctt.solver.generator.density import FeatureDensity
from cbctt.solver.generator.features import Features
from cbctt.solver.instance import Course, Curriculum, Instance, Room


def school(size, rooms=3):
    return Instance(
        name=f"school-{size}",
        days=5,
        periods_per_day=4,
        courses=tuple(Course(f"c{c}", f"t{c // 2}", 1 + c % 3, 1, 20) for c in range(size)),
        rooms=tuple(Room(f"r{r}", 20 + size * r) for r in range(rooms)),
        curricula=tuple(Curriculum(f"q{c}", (c, c + 1, c + 2)) for c in range(0, size - 2, 2)),
        unavailabilities=np.array([(c, c % 20) for c in range(size)]),
    )


SCHOOLS = [school(size) for size in (8, 11, 15, 20)]


@pytest.fixture(scope="module")
def real(shared):
    return [read_instance(path) for path in sorted(shared.glob("instances/*/*.ectt"))]


def assert_has_drawn_features(generator, index):
    drawn = generator.features(1, index)._asdict()
    assert len(drawn) == 16
    assert drawn.items() <= count(generator.generate(1, index))._asdict().items()


def test_instances_have_the_features_drawn_for_them(real):
    generator = Generator(real)
    for index in range(40):
        assert_has_drawn_features(generator, index)


@pytest.mark.parametrize("size", [2, 3, 12])
def test_a_small_reference_keeps_its_constant_features(size):
    generator = Generator([school(8 + each) for each in range(size)])
    for index in range(20):
        assert_has_drawn_features(generator, index)
        features = generator.features(1, index)
        assert (features.days, features.periods_per_day, features.rooms) == (5, 4, 3)


def test_references_with_the_same_features_give_those_features():
    other = replace(SCHOOLS[0], unavailabilities=SCHOOLS[0].unavailabilities + np.array([0, 1]))
    assert Generator([SCHOOLS[0], other]).features(0, 0) == Features.of(other)


def test_a_written_instance_reads_back(tmp_path):
    instance = Generator(SCHOOLS).generate(4, 7)
    write_instance(instance, tmp_path / "out.ectt")
    again = read_instance(tmp_path / "out.ectt")
    assert again.instance_id == instance.instance_id
    assert again.title == instance.name == "artificial-4-7"


def test_order_twins_and_threads_do_not_matter():
    first = Generator(SCHOOLS)
    second = Generator([replace(SCHOOLS[1], name="twin"), *reversed(SCHOOLS)])
    expected = [first.generate(3, index).instance_id for index in range(20)]
    with ThreadPoolExecutor(2) as pool:
        backwards = pool.map(lambda index: second.generate(3, index), reversed(range(20)))
    assert [each.instance_id for each in backwards] == expected[::-1]
    assert len({*expected, first.generate(4, 0).instance_id}) == 21
    assert first.fingerprint == second.fingerprint != Generator(SCHOOLS[1:]).fingerprint


def test_a_change_in_the_instances_needs_a_new_version():
    generator = Generator(SCHOOLS)
    ids = [generator.generate(1, index).instance_id for index in range(2)]
    assert (VERSIONS["published"], generator.fingerprint, ids) == (
        1,
        "078b2343b23f683c",
        ["df725df4653f2f49", "9e9f93ca6016337e"],
    )


def test_the_density_is_scipys_with_scotts_rule(real):
    features = [Features.of(instance) for instance in real]
    varies = np.ptp(features, axis=0) > 0
    points = np.log1p(features)[:, varies]
    expected = gaussian_kde(points.T, "scott")
    density = FeatureDensity(features)
    assert density.bandwidth == pytest.approx(expected.factor)
    spread = points.std(axis=0)
    ours = np.log1p(density.sample(np.random.default_rng(0), 100_000))[:, varies] / spread
    theirs = expected.resample(100_000, seed=1).T / spread
    assert ours.mean(axis=0) == pytest.approx(theirs.mean(axis=0), abs=0.03)
    assert np.cov(ours.T) == pytest.approx(np.cov(theirs.T), abs=0.06)


def test_the_median_features_are_within_a_factor_of_two_of_the_real_ones(real):
    generator = Generator(real)
    drawn = np.median([generator.features(1, index) for index in range(300)], axis=0)
    expected = np.median([Features.of(instance) for instance in real], axis=0)
    assert np.abs(np.log2(drawn / expected)).max() <= 1.01


@pytest.mark.parametrize("reference", [[], SCHOOLS[:1], [school(8), school(8)]])
def test_two_distinct_instances_are_needed(reference):
    with pytest.raises(InputError, match="at least two distinct"):
        Generator(reference)


def test_drawing_gives_up_on_a_reference_without_rooms():
    with pytest.raises(InputError, match="none of 20,000 draws"):
        Generator([school(8, rooms=0), school(9, rooms=0)]).generate(0, 0)


def test_a_negative_seed_is_bad_input():
    with pytest.raises(InputError, match="seed must be 0 or more"):
        Generator(SCHOOLS).generate(-1, 0)
