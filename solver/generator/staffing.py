"""Gives courses their lectures and their teachers."""

from collections import OrderedDict
from collections.abc import Iterator
from itertools import islice, pairwise, starmap

from cbctt.solver.generator.curricula import Faculty
from cbctt.solver.generator.drawing import Dice
from cbctt.solver.generator.profile import Profile, Teaching

_TRIES = 8
_CHOICES = 3


def draw_teachings(faculty: Faculty, profile: Profile, dice: Dice) -> list[Teaching]:
    """Courses of a curriculum that is fuller than the profile's fullest are drawn again."""
    teachings = faculty.deal(lambda model: model.teachings, dice)
    models = [model for model, courses in faculty.departments for _ in courses]
    most = round(profile.rates.max_curriculum_load * profile.periods)
    for members in faculty.catalogue.curricula:
        excess = sum(teachings[course].lectures for course in members) - most
        for _ in range(_TRIES * len(members)):
            if excess <= 0:
                break
            course = dice.pick(members)
            other = dice.pick(models[course].teachings)
            if (saved := teachings[course].lectures - other.lectures) > 0:
                teachings[course] = other
                excess -= saved
    return teachings


def draw_teachers(
    faculty: Faculty, lectures: list[int], profile: Profile, dice: Dice
) -> list[list[int]]:
    """Each teacher's courses. The busiest choose first, and stay near their first course."""
    rates, catalogue = profile.rates, faculty.catalogue
    everyone = range(faculty.courses)
    department_of = [courses for _, courses in faculty.departments for _ in courses]
    school_of = _schools(faculty)
    mean = sum(courses for courses, _ in profile.teachers) / len(profile.teachers)
    quotas = dice.spaced(profile.teachers, dice.round(faculty.courses / mean))
    most = round(rates.max_teacher_load * profile.periods)
    vacant = OrderedDict.fromkeys(dice.shuffled(everyone))

    def candidates(last: int) -> Iterator[int]:
        curricula = catalogue.curricula_of.get(last, [])
        if curricula and dice.uniform() < rates.same_curriculum:
            for _ in range(2 * _TRIES):
                yield dice.pick(catalogue.curricula[dice.pick(curricula)])
        pools = [department_of[last]] * (2 * _TRIES * (dice.uniform() < rates.same_department))
        pools += [school_of[last]] * (4 * _TRIES * (dice.uniform() < rates.same_school))
        for pool in pools + [everyone] * (4 * _TRIES):
            course = dice.pick(pool)
            if set(curricula).isdisjoint(catalogue.curricula_of.get(course, ())):
                yield course

    teachers = []
    while vacant:
        quota, load = quotas.pop() if quotas else (1, 0)
        own: list[int] = []
        taught = 0
        for left in range(quota, 0, -1):
            found: Iterator[int]
            if own:
                found = (
                    c for c in candidates(own[-1]) if c in vacant and taught + lectures[c] <= most
                )
            else:
                found = reversed(vacant)
            misses = {c: abs(taught + left * lectures[c] - load) for c in islice(found, _CHOICES)}
            if misses:
                own.append(min(misses, key=misses.__getitem__))
                taught += lectures[own[-1]]
                del vacant[own[-1]]
        teachers.append(own)
    return teachers


def _schools(faculty: Faculty) -> list[range]:
    """For each course, the courses of the run of linked departments that it is in."""
    starts = [courses.start for model, courses in faculty.departments if not model.is_linked]
    schools = starmap(range, pairwise([0, *starts, faculty.courses]))
    return [school for school in schools for _ in school]
