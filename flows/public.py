"""The public instances: where they are published, and the cache that `cbctt fetch` fills."""

import csv
import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import platformdirs

from cbctt.solver.errors import InputError, suggest
from cbctt.warehouse.dbt_process import PROJECT

_TIMEOUT_SECONDS = 30
_INSTEAD = "name a folder that holds the instances instead, as in `--instances DIR`"


class PublicFile(NamedTuple):
    public_name: str
    family: str
    file_sha256: str
    url: str

    @property
    def path(self) -> Path:
        return cache_folder() / self.family / f"{self.public_name}.ectt"


with (PROJECT / "seeds" / "public_instances.csv").open(encoding="utf-8") as _file:
    MANIFEST = [
        PublicFile(*map(row.__getitem__, PublicFile._fields)) for row in csv.DictReader(_file)
    ]
FAMILIES = sorted({each.family for each in MANIFEST})


class Fetched(NamedTuple):
    files: list[Path]
    failures: list[str]


def cache_folder() -> Path:
    default = platformdirs.user_cache_path("cbctt") / "instances"
    return Path(os.environ.get("CBCTT_INSTANCE_CACHE") or default).absolute()


def fetched_family(family: str) -> Path:
    """The folder with the whole family. This never downloads."""
    files = [each.path for each in MANIFEST if each.family == family]
    if missing := [path for path in files if not path.exists()]:
        raise InputError(
            f'{len(missing)} of the {len(files)} public instances "{family}" are not in '
            f"{cache_folder()}; run `cbctt fetch {family}`, or {_INSTEAD}"
        )
    return files[0].parent


def fetch(
    families: Sequence[str] = (),
    mirror: str | None = None,
    on_file: Callable[[float], None] = lambda _: None,
) -> Fetched:
    """Download the files of some families, or of all, that the cache lacks or holds damaged.

    A `mirror` serves them as `FAMILY/NAME.ectt`. `on_file` gets each file's share of the whole.
    """
    import pooch
    import requests

    wanted = {family.lower() for family in ([families] if isinstance(families, str) else families)}
    for family in sorted(wanted.difference(FAMILIES)):
        hint = suggest(family, FAMILIES) or f"; there are {', '.join(FAMILIES)}"
        raise InputError(f'there is no public family "{family}"{hint}')
    if mirror and not mirror.lower().startswith(("http://", "https://")):
        raise InputError(f'a mirror begins with http:// or https://, unlike "{mirror}"')
    pooch.get_logger().setLevel("ERROR")
    download = pooch.HTTPDownloader(timeout=_TIMEOUT_SECONDS)
    entries = [each for each in MANIFEST if not wanted or each.family in wanted]
    fetched = Fetched([], [])
    for entry in entries:
        path = entry.path
        url = f"{mirror.rstrip('/')}/{entry.family}/{path.name}" if mirror else entry.url
        try:
            pooch.retrieve(url, entry.file_sha256, path.name, path.parent, downloader=download)
            fetched.files.append(path)
        except requests.HTTPError as error:
            fetched.failures.append(str(error))
        except requests.RequestException as error:
            cause = f"cannot reach {url} ({type(error).__name__})"
            raise InputError(f"{cause}; without a network, {_INSTEAD}") from None
        except ValueError:
            fetched.failures.append(f"{url} does not have the published checksum, and is not kept")
        on_file(1 / len(entries))
    return fetched
