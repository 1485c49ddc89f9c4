import pytest

from cbctt import InputError
from cbctt.flows.stored_models import read_models
from cbctt.warehouse.connection import connect
from cbctt.warehouse.workspace import Workspace


def test_it_waits_for_a_client_that_writes(tmp_path):
    workspace, said = Workspace(tmp_path), []
    client = connect(workspace.database, read_only=False)

    def leave(message):
        said.append(message)
        client.close()

    with pytest.raises(InputError, match="there are no prediction models"):
        read_models(workspace, None, leave)
    assert said[0].startswith("waiting, because another client holds")
