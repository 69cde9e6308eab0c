import os
import sys

import pytest
from schemaloom.base.parallel import done_ahead

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux forks")


@pytest.fixture(autouse=True)
def three_processors(monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1, 2})


def test_other_processes_do_the_work_and_are_gone_afterwards():
    items = list(range(7))
    work = done_ahead(lambda item: (item, os.getpid(), b"x" * 200_000), items)
    assert [work(item)[0] for item in items] == items
    others = {work(item)[1] for item in items} - {os.getpid()}
    assert len(others) == 2
    assert not any(os.path.exists(f"/proc/{pid}") for pid in others)


def test_a_failure_is_raised_here_and_a_dead_process_loses_nothing():
    parent = os.getpid()

    def work(item):
        if item == "dies" and os.getpid() != parent:
            os._exit(1)
        return item.upper() if item != "fails" else int(item)

    ready = done_ahead(work, ["fine", "fails", "dies"])
    assert (ready("fine"), ready("dies")) == ("FINE", "DIES")
    with pytest.raises(ValueError, match="fails"):
        ready("fails")
