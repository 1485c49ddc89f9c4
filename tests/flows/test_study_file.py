import pytest

from cbctt import InputError
from cbctt.flows.study_file import BUILT_IN, read_study
from cbctt.solver.search.budget import Budget

MINE = '[solvers.mine]\ncommand = "./mine {instance} {output}"'


@pytest.fixture
def write(tmp_path):
    (tmp_path / "term").mkdir()

    def write(text, encoding="utf-8"):
        path = tmp_path / "spring.toml"
        path.write_bytes(text.encode(encoding))
        return path

    return write


def test_defaults_and_paths_relative_to_the_file(write, tmp_path):
    study = read_study(write('instances = ["term/"]\n[sampling]\n[solving]\niterations = 1e6\n'))
    assert (study.name, study.instances) == ("spring", [str(tmp_path / "term")])
    assert study.sampling.samplers == ["ils_neutral", "ils_strict"]
    assert study.solving.budget == Budget(1_000_000, "iterations")


def test_a_file_saved_on_windows_with_single_values(write):
    text = 'instances = "term"\r\n[sampling]\r\nsamplers = "ils_strict"\r\nseconds = 2\r\n'
    assert read_study(write(text, "utf-8-sig")).sampling.budgets == [Budget(2, "seconds")]


def test_letter_case_counts_only_in_users_own_names(write):
    text = (
        'instances = "term"\n[sampling]\nsamplers = "ils_strict"\n[tuning]\narms = "given"\n'
        'solver = "sa"\n[solving]\nsolvers = ["hls"]\n[parameters.annealing]\ntemperature = 2\n'
    )
    assert read_study(write(text.upper().replace("TERM", "term"))) == read_study(write(text))
    text = f'instances = "term"\n{MINE.replace(".mine", ".SA")}\n[solving]\nsolvers = ["SA", "Sa"]'
    assert read_study(write(text)).solving.solvers == ["SA", "sa"]


def test_a_parameter_keeps_the_defaults_beside_it(write):
    path = write('instances = ["term"]\n[parameters.hill_climbing]\nmax_idle = 7\n')
    climbing = read_study(path).parameters.hill_climbing
    assert (climbing.max_idle, climbing.lecture_weight) == (7, 0.1)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[samplng]", '2: unknown key "samplng"; did you mean "sampling"'),
        ("[sampling]\nruns = 1\n[solving]\nrun = 1", '5: unknown key "solving.run"; .*"runs"'),
        ("[sampling]\nruns = 1\n[solving]\nruns = 0", "5: solving.runs: .* greater than"),
        ('[solving]\nsolvers = ["ils_strict"]', '3: .*there is no solver "ils_strict"'),
        ("[solving]\nseconds = 1\niterations = 5", "2: solving: give seconds or iterations"),
        ("[sampling]\nseconds = [1, -1]", "2: sampling: seconds must be above 0"),
        ("[sampling]\nseconds = []", "3: sampling.seconds: .*at least 1 item"),
        ("[parameters.annealing]\ntemprature = 1", '3: .*did you mean "temperature"'),
        ("[parameters.annealing]\ncooling_rate = 2", "2: .*cooling_rate must be from 0.1 to 1"),
        ('[tuning]\nsolver = "ils_strict"', '3: there is no solver "ils_strict"'),
        ("[tuning]\nruns = 71", "2: tuning: runs must be at least twice trial_runs"),
        ("[tuning.space]\nanneal.max_chain.choices = [2]", '2: hls has no parameter "anneal.max_'),
        ("[tuning.space]\nannealing.cooling_rate = {low=0.5, high=2}", "2: .* 0.1 to 1, not 2"),
        ("[tuning.space]\nannealing.temperature = {low=2, high=1}", "3: .*low must be below"),
        ("[tuning.space]\nannealing.temperature = {lo=2}", '3: .*did you mean "low"'),
        ("[tuning.space]\nphases.annealing.choices = [0, 1]", "2: .*choices of true and false"),
        (f"{MINE}\n[tuning]\nsolver = 'mine'", "5: declare what to tune"),
        (f"{MINE}\nparameters.a = {{default=1, low=0, high=2}}", "3: .*needs the placeholder {a}"),
        (f"{MINE}\nparameters.a = {{default=3, low=0, high=2}}", "4: .*3 is not a number from 0"),
        (f"{MINE}\n[parameters.outside.mine]\na = 1", '4: mine declares no parameter "a"'),
        (
            "[parameters.phases]\nhill_climbing=false\ngreat_deluge=false\nannealing=false",
            "2: .*one",
        ),
        ("\nseed = one", "3: this is not valid TOML: .*put text in quotation marks"),
        ("name = \u201cspring\u201d", "2: .*use straight quotation marks"),
        ('parameters = "C:\\Users\\best.toml"', "2: .*in a path, write / for"),
        ("[solving]\nseconds = 0,5", "3: .*with no comma"),
        ("[parameters.phases]\nannealing = False", "3: .*true and false in lower case"),
        ("[Solving]\nRuns = 0", "3: solving.runs: .* greater than"),
        ("seed = 1\nSeed = 2", '3: unknown key "Seed"'),
        (f"{MINE}\nparameters.a = {{default=1, lo=0}}", '4: .*did you mean "low"'),
        pytest.param("a." * 100_000 + "a = 1", "2: this key has over 50 parts", id="key"),
        pytest.param("seed = " + "[" * 9_999, " a value is nested too deeply", id="nesting"),
        pytest.param("seed = " + "9" * 9_999, " .* too many digits", id="digits"),
    ],
)
def test_a_fault_is_reported_with_its_line(write, text, message):
    with pytest.raises(InputError, match=f"spring.toml:{message}"):
        read_study(write(f'instances = ["term"]\n{text}\n'))


def test_missing_instances_are_reported(write):
    with pytest.raises(InputError, match="autumn: there is no such file or folder"):
        read_study(write('instances = ["autumn"]'))
    with pytest.raises(InputError, match="~autumn: there is no such file or folder"):
        read_study(write('instances = ["~autumn"]'))
    with pytest.raises(InputError, match='unknown key "instance"; did you mean "instances"'):
        read_study(write('instance = ["term"]'))


def test_built_in_studies(tmp_path):
    competition = [tmp_path / f"comp{number:02}.ectt" for number in range(1, 22)]
    for path in (*competition, tmp_path / "mine.ectt"):
        path.touch()
    studies = {name: read_study(name, [tmp_path]) for name in BUILT_IN}
    assert studies["tuning"].tuning.test == list(map(str, competition))
    assert all(study.instances == [str(tmp_path)] for study in studies.values())
    full, scaled = studies["landscape-full"], studies["landscape"]
    assert (full.sampling.runs, full.solving.runs, full.solving.seconds) == (100, 100, 300)
    assert [20 * seconds for seconds in scaled.sampling.seconds] == full.sampling.seconds
    with pytest.raises(InputError, match='did you mean "landscape"'):
        read_study("landscpe")


def test_a_folder_called_synthetic_is_the_users_own_but_for_the_demo(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "synthetic").mkdir()
    assert read_study("demo", ["synthetic"]).instances == [str(tmp_path / "synthetic")]
    assert read_study("demo").instances == ["synthetic"]
