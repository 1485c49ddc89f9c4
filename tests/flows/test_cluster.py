from threading import Event

import distributed
import pytest

from cbctt import InputError
from cbctt.flows import cluster
from cbctt.flows.plan import cpu_model
from cbctt.flows.study import Cluster

IN_THIS_PROCESS = {
    "processes": False,
    "n_workers": 1,
    "threads_per_worker": 3,
    "host": "127.0.0.1",
    "protocol": "tcp",
}


@pytest.fixture(scope="module")
def crew():
    table = Cluster.model_validate(
        {"class": "distributed.LocalCluster", "options": IN_THIS_PROCESS}
    )
    with cluster.cluster_crew(table) as crew:
        yield crew


def test_a_cluster_class_gives_its_threads_and_its_cpu(crew):
    assert (crew.workers, crew.cpu_model()) == (3, cpu_model())
    on_worker = crew.call(lambda jobs, _: [*jobs, distributed.get_worker().name], ["a"], Event())
    assert on_worker == ["a", 0]


def test_a_worker_with_other_code_is_refused(crew, monkeypatch):
    monkeypatch.setattr(cluster, "_code_hash", iter(["the flow's", "the worker's"]).__next__)
    with pytest.raises(InputError, match="another version of cbctt"):
        crew.call(lambda jobs, _: jobs, ["a"], Event())


STARTED, ENDED = Event(), Event()


def wait_for_stop(_jobs, stop):
    STARTED.set()
    if stop.wait(30):
        ENDED.set()
    return []


def test_a_stop_reaches_a_job_under_way(crew):
    assert crew.call(wait_for_stop, ["a"], STARTED) == []
    assert ENDED.wait(30)


def test_a_job_queue_gets_its_dashboard_address_where_it_takes_it(monkeypatch):
    def queue(scheduler_options=None, dashboard_address=None):
        """The signature of dask-jobqueue's classes."""

    monkeypatch.setattr(distributed, "Queued", queue, raising=False)
    table = {"class": "distributed.Queued", "options": {"scheduler_options": {"port": 1}}}
    assert cluster._runner(Cluster.model_validate(table)).cluster_kwargs == {
        "scheduler_options": {"dashboard_address": "127.0.0.1:0", "port": 1}
    }
