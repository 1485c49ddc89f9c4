"""Artificial instances on demand: all that come, the feasible ones, or the selected ones."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, Literal, TypeAlias, get_args

from cbctt.solver.arguments import items_of, of_type, whole_number
from cbctt.solver.counts import count as count_of
from cbctt.solver.errors import InputError
from cbctt.solver.generator import Generator, GeneratorKind
from cbctt.solver.instance import Instance

if TYPE_CHECKING:
    import pandas as pd

Keep: TypeAlias = Literal["all", "feasible", "selected"]

MAX_COUNT = 1_000_000
MAX_MISSES = 2_000
CHECK_SECONDS = 0.3
SELECTOR_INSTANCES = 300
_FIRST_TRAINING_INDEX = 2**40


def generate(
    like: Sequence[Instance],
    count: int,
    *,
    seed: int = 0,
    keep: Keep = "all",
    generator: GeneratorKind = "structured",
) -> Iterator[Instance]:
    """`count` instances that resemble those in `like`. Each is fixed by the seed and its number.

    `feasible` keeps those for which a brief check finds a timetable. `selected` keeps those that a
    Selector, trained here, expects to behave like the instances in `like`, feasible or not.
    """
    like = [of_type(each, Instance, "a reference") for each in items_of(like, "like")]
    count, seed = whole_number(count, "the count", 0, MAX_COUNT), whole_number(seed, "the seed")
    of_type(generator, str, "the generator")
    if of_type(keep, str, "keep") not in get_args(Keep):
        raise InputError(f'keep must be one of {", ".join(get_args(Keep))}, not "{keep}"')
    make = partial(Generator(like, generator).generate, seed)
    is_kept: Callable[[Instance], object] = bool
    if keep == "feasible":
        is_kept = partial(_is_feasible, seed=seed)
    elif keep == "selected":
        is_kept = _train_selector(like, make if generator == "published" else None, seed)
    return islice(_kept(make, is_kept, keep), count)


def _kept(
    make: Callable[[int], Instance], is_kept: Callable[[Instance], object], keep: Keep
) -> Iterator[Instance]:
    index = misses = 0
    while misses < MAX_MISSES:
        instance = make(index)
        index, misses = index + 1, misses + 1
        if is_kept(instance):
            misses = 0
            yield instance
    raise InputError(f"none of {MAX_MISSES:,} instances in a row was {keep}; try other references")


def _is_feasible(instance: Instance, seed: int) -> bool:
    from cbctt.solver.feasibility.check import check

    return check(instance, CHECK_SECONDS, seed).verdict == "feasible"


def _train_selector(
    like: Sequence[Instance], make: Callable[[int], Instance] | None, seed: int
) -> Callable[[Instance], bool]:
    """`make` gives the instances to label, and is None if they are all feasible."""
    from cbctt.models.classification import train_selector
    from cbctt.solver.feasibility.check import check

    def labelled(instances: Sequence[Instance], seconds: float) -> "pd.DataFrame":
        verdicts = [check(each, seconds, seed).verdict for each in instances]
        return describe_instances(instances).assign(verdict=verdicts)

    real = labelled(like, 10 * CHECK_SECONDS)
    indices = range(_FIRST_TRAINING_INDEX, _FIRST_TRAINING_INDEX + SELECTOR_INSTANCES)
    training = labelled([make(index) for index in indices], CHECK_SECONDS) if make else None
    try:
        selector = train_selector(real, training, seed)
    except ValueError as error:
        raise InputError(str(error)) from None
    return lambda instance: bool(selector.picks(describe_instances([instance]))[0])


def describe_instances(instances: Sequence[Instance]) -> "pd.DataFrame":
    """The paper's ten features, with no warehouse at hand to derive the last two."""
    import pandas as pd

    return pd.DataFrame(
        {
            "instance": each.name,
            "instance_id": each.instance_id,
            **count_of(each)._asdict(),
            "timeslots": each.periods,
            "space": len(each.rooms) * each.periods,
        }
        for each in instances
    )
