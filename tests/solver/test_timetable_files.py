import os

import pytest

from cbctt import InputError, read_instance, read_timetable
from cbctt.solver.timetable import Lecture

TABLE = "course,room,day,slot,note\nAlgèbre,Hall,1,2,\nLogic,Lab,0,1,x\n"
LECTURES = (Lecture("Algèbre", "Hall", 1, 2), Lecture("Logic", "Lab", 0, 1))


@pytest.fixture
def read(tiny_path):
    def read(text):
        path = tiny_path.with_name("week.csv")
        path.write_bytes(text.encode())
        return read_timetable(path, read_instance(tiny_path))

    return read


@pytest.mark.parametrize(
    "text",
    [
        TABLE.replace(",", "\t"),
        TABLE.replace("\n", "\r"),
        "sep=;\r\n" + TABLE.replace(",", ";"),
        ",,,,\n" + TABLE.replace(",Hall", ', "Hall"'),
        TABLE.replace("1,2", "1.0,2.00").replace("è", "e\u0300"),
        TABLE.replace(",x", ',"two\nlines"'),
        "Course Room Day Slot\nAlgèbre Hall 1 2\nLogic\tLab\t0\t1",
    ],
)
def test_a_timetable_as_people_save_it(read, text):
    assert read(text) == LECTURES


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Optics,Hall,0,0\n" + TABLE, ":1: this is above the header, which is on line 2"),
        (TABLE.partition("\n")[2], ":1: a table must begin with a header"),
        (TABLE.replace("2,\n", '2,"see\n'), ":2: .* is a quotation mark out of place"),
        (TABLE.replace("Lab,", "Lab,1,"), ":3: this row has 6 cells, but the header has 5"),
        (TABLE.replace("Logic", "Logic\u200b"), r':3: .* "Logic\\u200b"; did you mean "Logic"'),
        ("Logic Lab 0 1\x0c\nLogic Lab 9 1", ":2: there is no day 9"),
    ],
)
def test_an_ambiguous_timetable_is_explained(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_a_timetable_may_come_through_a_pipe(tiny_path):
    source, sink = os.pipe()
    with os.fdopen(source), os.fdopen(sink, "wb") as writer:
        writer.write(b"Logic Lab 0 1\n")
        writer.close()
        assert read_timetable(f"/dev/fd/{source}", read_instance(tiny_path)) == LECTURES[1:]
