"""Gives courses their lectures and their teachers."""

from cbctt.solver.generator.curricula import Faculty
from cbctt.solver.generator.drawing import Dice
from cbctt.solver.generator.profile import Department, Profile, Teaching

REACH = 0.3
"""How far apart two courses may rank by their curricula, for one to be drawn like the other."""

_TRIES = 8


def rank_courses(faculty: Faculty) -> list[tuple[Department, float]]:
    """For each course, its department's model and its rank there by curricula, from 0 to 1."""
    uses = faculty.catalogue.curricula_of
    ranks = {}
    for model, courses in faculty.departments:
        for place, course in enumerate(sorted(courses, key=lambda each: len(uses.get(each, ())))):
            ranks[course] = model, (place + 0.5) / len(courses)
    return [ranks[course] for course in range(faculty.courses)]


def draw_teachings(faculty: Faculty, profile: Profile, dice: Dice) -> list[Teaching]:
    """Courses of a curriculum that is fuller than the profile's fullest are drawn again."""
    ranks = rank_courses(faculty)
    teachings = [dice.near(model.teachings, rank, REACH) for model, rank in ranks]
    most = round(profile.rates.max_curriculum_load * profile.periods)
    for members in faculty.catalogue.curricula:
        excess = sum(teachings[course].lectures for course in members) - most
        for _ in range(_TRIES * len(members)):
            if excess <= 0:
                break
            course = dice.pick(members)
            other = dice.pick(ranks[course][0].teachings)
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

    def next_course(last: int, spare: int) -> int | None:
        curricula = catalogue.curricula_of.get(last)
        pools = [department_of[last]] if dice.uniform() < rates.same_department else []
        is_classmate = curricula and dice.uniform() < rates.same_curriculum
        for pool in (*([None] if is_classmate else []), *pools, everyone):
            for _ in range(_TRIES * (4 if pool is everyone else 1)):
                course = dice.pick(pool or catalogue.curricula[dice.pick(curricula or [])])
                if course in vacant and lectures[course] <= spare:
                    if pool is None or set(curricula or ()).isdisjoint(
                        catalogue.curricula_of.get(course, ())
                    ):
                        return course
        return None

    teachers = []
    while vacant:
        own = [vacant.popitem()[0]]
        spare = most - lectures[own[0]]
        for _ in range(quotas.pop() - 1 if quotas else 0):
            if (course := next_course(own[-1], spare)) is not None:
                del vacant[course]
                own.append(course)
                spare -= lectures[course]
        teachers.append(own)
    return teachers
