"""Tasks on a Dask cluster. Everything that a task needs is sent to it, so no file system need be shared."""

import pkgutil
import queue
import secrets
import threading
import warnings
from collections.abc import Iterator, Sequence
from typing import Any

import mww_plugin
from mww_plugin.common.errors import InputError
from mww_plugin.common.progress import Progress, quiet
from mww_plugin.workflows.tasks.work import POLL_SECONDS, LostError, Work

try:
    import distributed
    from distributed.protocol import deserialize_bytes, serialize_bytes
except ImportError:
    raise InputError(
        "A scheduler needs Dask's package distributed, which is not installed. Run `make setup` or"
        " `pip install '.[cluster]'` in the product's folder, or leave the scheduler out to use this machine's cores."
    ) from None

_SECONDS_TO_CONNECT, _SECONDS_FOR_A_WORKER = 10, 300
# On a worker. A block's caches and matplotlib serve one thread at a time.
_held: dict[str, Work] = {}
_one_at_a_time = threading.Lock()


class Cluster:
    """A `Runner` on the Dask scheduler at an address. Every machine must have this version of the package."""

    shares_files = False

    def __init__(self, address: str) -> None:
        self._address = address
        if not address.strip():  # Dask would start a cluster of its own
            raise InputError("The scheduler's address is empty. Give it as tcp://HOST:8786, or leave it out.")
        try:
            self._client = distributed.Client(address.strip(), timeout=_SECONDS_TO_CONNECT, set_as_default=False)
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            raise InputError(
                f"No Dask scheduler answers at {address} ({error}). Start one, and give it as tcp://HOST:8786."
            ) from None

    def run(self, work: Work, items: Sequence[Any], progress: Progress) -> Iterator[tuple[int, Any]]:
        """Dask gives out again the tasks of a worker that is lost."""
        try:
            yield from self._run(work, items, progress)
        except (distributed.CancelledError, distributed.comm.CommClosedError) as error:
            raise self._gone() from error

    def close(self) -> None:
        """Leave the cluster, which drops the tasks that are left."""
        self._client.close()

    def _run(self, work: Work, items: Sequence[Any], progress: Progress) -> Iterator[tuple[int, Any]]:
        self._check_versions()
        with warnings.catch_warnings():
            # As a task, and not scattered, the scheduler can make it again after its only worker is lost.
            warnings.filterwarnings("ignore", "Sending large graph")
            shared = self._client.submit(bytes, serialize_bytes(work, on_error="raise"), pure=False)
        job, ended = (secrets.token_hex(8), mww_plugin.__version__), queue.SimpleQueue[Any]()
        # Each item is packed too, lest Dask look inside it for tasks.
        running = {
            self._client.submit(_work_on, *job, shared, serialize_bytes(item, on_error="raise"), pure=False): index
            for index, item in enumerate(items)
        }
        for future in running:
            future.add_done_callback(ended.put)
        alone = 0.0
        while running:
            done = len(items) - len(running)
            progress(done / len(items), "Waiting for a worker" if alone else f"{done} of {len(items)} done")
            try:
                future = ended.get(timeout=POLL_SECONDS)
            except queue.Empty:
                if self._client.status != "running":
                    raise self._gone() from None
                alone = 0.0 if self._client.nthreads() else alone + POLL_SECONDS
                if alone > _SECONDS_FOR_A_WORKER:
                    raise InputError(f"The cluster has no worker. Start one: dask worker {self._address}") from None
                continue
            try:
                answer = future.result()
            except distributed.KilledWorker:
                answer = LostError()
            yield running.pop(future), answer
            future.release()

    def _check_versions(self) -> None:
        ask = (pkgutil.resolve_name, "mww_plugin:__version__")
        try:
            versions = {"The scheduler": self._client.run_on_scheduler(*ask)}
        except ImportError:
            versions = {"The scheduler": None}
        versions |= {f"Worker {name}": each for name, each in self._client.run(*ask, on_error="return").items()}
        for who, version in versions.items():
            _require_same(who, version, mww_plugin.__version__)

    def _gone(self) -> InputError:
        return InputError(f"The scheduler at {self._address} has gone. Start it again, and repeat the run.")


def _require_same(who: str, version: object, wanted: str) -> None:
    if version != wanted:
        found = f"has version {version} of" if isinstance(version, str) else "lacks"
        raise InputError(f"{who} {found} Mud Weight Window. Install version {wanted} throughout the cluster.")


def _work_on(job: str, version: str, shared: bytes, item: bytes) -> Any:
    _require_same("A worker that joined late", mww_plugin.__version__, version)
    with _one_at_a_time:
        if job not in _held:
            _held.clear()
            _held[job] = deserialize_bytes(shared)
        return _held[job](deserialize_bytes(item), quiet)
