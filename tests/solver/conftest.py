import numpy as np
import pytest

from cbctt.solver.instance import Course, Curriculum, Instance, Room

TINY = """\
Name: Spring term
Courses: 3
Rooms: 2
Days: 2
Periods_per_day: 3
Curricula: 2
Min_Max_Daily_Lectures: 1 2
UnavailabilityConstraints: 2
RoomConstraints: 1

COURSES:
Algèbre Noether 2 2 30 1
Logic Noether 1 1 10 0
Optics Hooke 2 1 45 0

ROOMS:
Hall 40 1
Lab 10 2

CURRICULA:
CS-1 2 Algèbre Optics
CS-2 1 Logic

UNAVAILABILITY_CONSTRAINTS:
Logic 0 0
Optics 1 2

ROOM_CONSTRAINTS:
Optics Lab

END.
"""


@pytest.fixture
def tiny_text():
    return TINY


@pytest.fixture
def tiny_path(tmp_path):
    path = tmp_path / "spring.ectt"
    path.write_text(TINY, encoding="utf-8")
    return path


@pytest.fixture(scope="session")
def random_instance():
    def make(seed, days=4, slots=4, rooms=4, courses=10, curricula=6):
        """Loosely constrained, with empty courses, seatless rooms and unreachable minimum days."""
        rng = np.random.RandomState(seed)
        return Instance(
            "random",
            days,
            slots,
            tuple(
                Course(
                    f"c{index:03}",
                    f"t{rng.randint(courses)}",
                    rng.randint(min(5, days * slots)),
                    rng.randint(days + 1),
                    rng.randint(6),
                )
                for index in range(courses)
            ),
            tuple(Room(f"r{index:03}", rng.randint(7)) for index in range(rooms)),
            tuple(
                Curriculum(f"q{index:03}", tuple(rng.permutation(courses)[:size].tolist()))
                for index, size in enumerate(rng.randint(4, size=curricula))
            ),
            np.argwhere(rng.random_sample((courses, days * slots)) < 0.1),
        )

    return make
