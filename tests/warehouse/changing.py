import pytest

from cbctt.warehouse.connection import connect
from cbctt.warehouse.releasing import release


def change(workspace, sql, meanwhile=lambda: None, say=pytest.fail):
    def build(draft):
        with connect(draft, read_only=False) as connection:
            connection.execute(sql)
        meanwhile()

    release(workspace, build, say)
