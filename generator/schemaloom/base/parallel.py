"""Does independent work on several processors."""

import gc
import os
import pickle
import signal
import sys
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from typing import BinaryIO, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


def done_ahead(work: Callable[[Item], Result], items: Sequence[Item]) -> Callable[[Item], Result]:
    """A function like `work`, which has its result for these items ready.

    The work must be pure, since most of it is done in forked processes, which share all that this
    one has read. An item that fails there is done again when it is asked for, and raises then.
    """
    # Elsewhere a process cannot fork, or not safely.
    count = min(len(os.sched_getaffinity(0)), len(items)) if sys.platform == "linux" else 1
    if count < 2:
        return work

    def share(first: int) -> dict[int, Result]:
        results = {}
        for at in range(first, len(items), count):
            with suppress(Exception):
                results[at] = work(items[at])
        return results

    with ExitStack() as stack:
        pipes = []
        with suppress(OSError):
            for first in range(1, count):
                pipes.append(stack.enter_context(_forked(partial(share, first))))
        ready = share(0)
        for pipe in pipes:
            with suppress(EOFError, pickle.UnpicklingError):
                ready |= pickle.load(pipe)
    return lambda item: ready[at] if (at := items.index(item)) in ready else work(item)


@contextmanager
def _forked(work: Callable[[], object]) -> Iterator[BinaryIO]:
    """A pipe that the result comes through. The process ends with the block, done or not."""
    reading, writing = os.pipe()
    with open(reading, "rb") as pipe:
        with open(writing, "wb") as sink:
            with warnings.catch_warnings():
                # The only other thread draws the progress line, and holds nothing that work needs.
                warnings.simplefilter("ignore", DeprecationWarning)
                child = os.fork()
            if not child:
                try:
                    # A collection would touch, and so copy, all the memory that is shared.
                    gc.freeze()
                    pipe.close()
                    pickle.dump(work(), sink)
                    sink.flush()
                finally:
                    os._exit(0)
        try:
            yield pipe
        finally:
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)
