import csv
import hashlib
import socket
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from cbctt import InputError, read_instance
from cbctt.flows import public
from cbctt.flows.study_file import read_study
from cbctt.warehouse.dbt_process import PROJECT


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("CBCTT_INSTANCE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    return tmp_path / "cache"


@pytest.fixture
def serve():
    servers = []

    def start(folder):
        handler = partial(SimpleHTTPRequestHandler, directory=folder)
        servers.append(ThreadingHTTPServer(("127.0.0.1", 0), handler))
        threading.Thread(target=servers[-1].serve_forever, args=[0.01], daemon=True).start()
        return f"http://127.0.0.1:{servers[-1].server_port}"

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


def test_only_files_with_their_checksum_are_kept(serve, tmp_path, cache, monkeypatch):
    address, checksum = serve(tmp_path), hashlib.sha256(b"right").hexdigest()
    manifest = [public.PublicFile(n, "dds", checksum, f"{address}/{n}") for n in ("a", "b", "c")]
    monkeypatch.setattr(public, "MANIFEST", manifest)
    (tmp_path / "a").write_text("right")
    (tmp_path / "b").write_text("wrong")
    files, (damaged, absent) = public.fetch(["DDS"])
    assert list(cache.glob("*/*")) == files == [cache / "dds" / "a.ectt"]
    assert ("checksum" in damaged, "404" in absent) == (True, True)
    with pytest.raises(InputError, match="2 of the 3 public instances"):
        public.fetched_family("dds")

    (tmp_path / "a").rename(tmp_path / "b")
    (tmp_path / "c").write_text("right")
    (cache / "dds" / "c.ectt").write_text("rotten")
    assert not public.fetch().failures
    assert {path.read_text() for path in public.fetched_family("dds").iterdir()} == {"right"}


def test_after_a_fetch_a_study_needs_no_path(cbctt, serve, shared, cache):
    with pytest.raises(InputError, match=r"run `cbctt fetch itc2007`, or .*--instances DIR"):
        read_study("landscape")
    done = cbctt("fetch", "itc2007", "--mirror", serve(shared / "instances"))
    assert done.stdout.startswith("21 instances")
    assert read_study("landscape").instances == [str(cache / "itc2007")]


def test_offline_the_error_says_how_to_give_a_folder(cbctt):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        done = cbctt("fetch", "--mirror", f"http://127.0.0.1:{deaf.getsockname()[1]}", code=2)
    assert "--instances DIR" in done.stderr


def test_the_seed_knows_each_public_instance_by_its_content(shared):
    with (PROJECT / "seeds" / "public_instances.csv").open() as file:
        ids = {row["public_name"]: row["instance_id"] for row in csv.DictReader(file)}
    paths = [*shared.glob("instances/*/*.ectt"), *shared.glob("instances-ctt/**/*.ctt")]
    assert len(paths) == 78 + 21
    assert [read_instance(path).instance_id for path in paths] == [ids[p.stem] for p in paths]
