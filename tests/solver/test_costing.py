import pytest

from cbctt import validate
from cbctt.solver.kernels.state import to_timetable
from cbctt.solver.search.costing import cost_of, cost_without_stability
from tests.solver.test_moves import SHAPES, constructed


@pytest.mark.parametrize("shape", SHAPES)
def test_the_tables_give_the_validators_cost(random_instance, shape):
    instances = [random_instance(seed, **shape) for seed in range(10)]
    built = [(each, start[0]) for each in instances if (start := constructed(each, 0))]
    assert built
    for instance, state in built:
        validation = validate(instance, to_timetable(instance, state, state.placements))
        assert cost_of(state) == validation.cost
        assert cost_without_stability(state) == validation.cost - validation.total("room_stability")
