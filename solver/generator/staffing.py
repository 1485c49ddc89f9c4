"""Gives courses their lectures and their teachers."""

from collections.abc import Iterator

from cbctt.solver.generator.curricula import Faculty
from cbctt.solver.generator.drawing import Dice
from cbctt.solver.generator.profile import Profile, Teaching

_TRIES = 8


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
    mean = sum(profile.courses_per_teacher) / len(profile.courses_per_teacher)
    quotas = dice.spaced(profile.courses_per_teacher, dice.round(faculty.courses / mean))
    most = round(rates.max_teacher_load * profile.periods)
    vacant = dict.fromkeys(dice.shuffled(everyone))

    def candidates(last: int) -> Iterator[int]:
        curricula = catalogue.curricula_of.get(last, [])
        if curricula and dice.uniform() < rates.same_curriculum:
            for _ in range(2 * _TRIES):
                yield dice.pick(catalogue.curricula[dice.pick(curricula)])
        is_local = dice.uniform() < rates.same_department
        for pool in [department_of[last]] * (2 * _TRIES * is_local) + [everyone] * (4 * _TRIES):
            course = dice.pick(pool)
            if set(curricula).isdisjoint(catalogue.curricula_of.get(course, ())):
                yield course

    teachers = []
    while vacant:
        own = [vacant.popitem()[0]]
        spare = most - lectures[own[0]]
        for _ in range(quotas.pop() - 1 if quotas else 0):
            for course in candidates(own[-1]):
                if course in vacant and lectures[course] <= spare:
                    del vacant[course]
                    own.append(course)
                    spare -= lectures[course]
                    break
        teachers.append(own)
    return teachers
