"""One Python call of wide.py, in the folder of its inputs. It prints wall and CPU seconds.

python wide_calls.py NAME WORKSPACE_WITH_MODELS
"""

import pickle
import sys
import time
from pathlib import Path

import cbctt

# Each takes the function, the instance, its timetable and another instance.
ON_FILES = {
    "read_instance": lambda call, *_: call("term/one.ectt"),
    "write_instance": lambda call, instance, *_: call(instance, "copy.ectt"),
    "read_timetable": lambda call, instance, *_: call("one.sol", instance),
    "write_timetable": lambda call, _, timetable, __: call(timetable, "copy.sol"),
    "validate": lambda call, instance, timetable, _: call(instance, timetable),
    "check": lambda call, instance, *_: call(instance),
    "solve": lambda call, instance, *_: call(instance, iterations=100_000),
    "generate": lambda call, instance, _, other: list(call([instance, other], 1)),
    "predict": lambda call, instance, *_: call(instance, sys.argv[2]),
}
ON_THE_WAREHOUSE = {
    "run_study": lambda call, *_: call("wide.toml"),
    "import_traces": lambda call, *_: call("trace.csv", "theirs", study="wide"),
}

if __name__ == "__main__":
    name = sys.argv[1]
    function, inputs = getattr(cbctt, name), pickle.loads(Path("one.pickle").read_bytes())
    started, cpu_started = time.perf_counter(), time.process_time()
    (ON_FILES | ON_THE_WAREHOUSE)[name](function, *inputs)
    print(time.perf_counter() - started, time.process_time() - cpu_started)
