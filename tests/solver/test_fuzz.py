"""Whatever a file holds, it is read, or refused with its name and line."""

import random
import re

import pytest

from cbctt import InputError, read_instance, read_timetable, validate, write_instance
from cbctt.flows.trace_file import read_traces

ROUNDS = 300
JUNK = [
    *(bytes([byte]) for byte in b"\0\t\n\x0c\r\x1a \"',-.019:;\xff"),
    *(each.encode() for each in ("\ufeff", "\u0301", "\u2028", "²", "٣", "1e999", "nan", "END.")),
    b"9" * 5_000,
    b"\xff\xfe",
]


def mutants(text, rounds):
    rng = random.Random(0)
    for _ in range(rounds):
        parts = re.split(rng.choice([rb"(\W)", rb"(?<=\n)"]), text.encode())
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(parts))
            own = parts[at]
            parts[at] = rng.choice([b"", own * 2, rng.choice(parts), own + rng.choice(JUNK)])
        yield b"".join(parts)


def survivors(path, text, read, rounds=ROUNDS):
    """What is read from the mutants. Some must be read and some refused, or they are no test."""
    results, faults = [], []
    for mutant in mutants(text, rounds):
        path.write_bytes(mutant)
        try:
            results.append(read(path))
        except InputError as error:
            faults.append(str(error))
    assert results
    assert faults
    for fault in faults:
        assert re.match(
            rf"{re.escape(str(path))}:(\d+:| its header| there is no pl| two col)", fault
        )
        assert fault.isprintable()
        assert len(fault) < 400
    return results


def test_a_damaged_instance_that_is_read_can_be_written_back(tiny_path, tiny_text):
    for instance in survivors(tiny_path, tiny_text, read_instance):
        write_instance(instance, tiny_path)
        assert read_instance(tiny_path).instance_id == instance.instance_id


@pytest.mark.parametrize(
    "text",
    [
        "Algèbre Hall 0 1\nAlgèbre Hall 1 2\nLogic Lab 1 1\n",
        'course,room,day,slot,note\nAlgèbre,Hall,0,1,\nLogic,Lab,1,1,"a, b"\n',
    ],
)
def test_a_damaged_timetable_that_is_read_can_be_validated(tiny_path, text):
    instance, path = read_instance(tiny_path), tiny_path.with_name("week")
    for timetable in survivors(path, text, lambda path: read_timetable(path, instance)):
        validation = validate(instance, timetable)
        assert len(validation.lectures) + len(validation.warnings) == len(timetable)


def test_a_damaged_trace_that_is_read_has_its_plateaus_in_order(tmp_path):
    text = "instance,run,position,cost,cpu_seconds\na,1,2,7,1.5\na,1,1,9,0.5\nb,1,1,4,0.25\n"
    path = tmp_path / "trace.csv"
    for traces in survivors(path, text, lambda path: list(read_traces(path)), ROUNDS // 5):
        for *_, plateaus in traces:
            assert plateaus["position"].tolist() == list(range(1, len(plateaus) + 1))
