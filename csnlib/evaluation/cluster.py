"""Running blocks of users on a Dask cluster."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, cast

import numpy as np

from csnlib.data.network import Network
from csnlib.errors import CsnError
from csnlib.evaluation.passes import Pass
from csnlib.evaluation.workers import BlockFunction, Result, Workers, in_order

try:
    import distributed
except ImportError:
    raise CsnError('A cluster needs Dask. In a clone, run: pip install ".[cluster]"') from None

_SECONDS_TO_CONNECT = 5
_SECONDS_TO_WAIT_FOR_WORKERS = 60


class _Shared(distributed.WorkerPlugin):
    """Holds a split on every worker. Unlike scattered data, it outlives the death of any worker."""

    def __init__(self, network: Network, test: Any) -> None:
        self.name = f"csn-{uuid.uuid4().hex}"
        self.network, self.test = network, test
        self.passes: dict[str, Pass] = {}


def _run_block(function: BlockFunction[Result], split: str, plan: Any, rows: np.ndarray) -> Result:
    shared = cast(_Shared, distributed.get_worker().plugins[split])
    name, methods, lengths, seed = plan
    work = shared.passes.get(name)
    if work is None:
        work = Pass(methods, shared.network, shared.test, lengths, seed)
        # Fitted models are large, so a worker keeps only the current one.
        shared.passes = {name: shared.passes.get(name, work)}
    return function(work, rows)


class _Cluster:
    def __init__(self, client: Any) -> None:
        self.client = client
        self.shared: _Shared | None = None

    def __call__(
        self, function: BlockFunction[Result], work: Pass, blocks: list[np.ndarray]
    ) -> Iterator[Result]:
        client, shared = self.client, self.shared
        if shared is None or shared.network is not work.network or shared.test is not work.test:
            self.release()
            shared = self.shared = _Shared(work.network, work.test)
            client.register_plugin(shared)
        # As a task of its own, the plan travels once to each worker and not with each block.
        parts = (uuid.uuid4().hex, work.methods, work.lengths, work.seed)
        plan = client.submit(lambda: parts, pure=False)
        futures = (
            client.submit(_run_block, function, shared.name, plan, rows, pure=False)
            for rows in blocks
        )
        yield from in_order(futures, 4 * max(1, sum(client.nthreads().values())))

    def release(self) -> None:
        if self.shared is not None:
            self.client.unregister_worker_plugin(self.shared.name)
            self.shared = None


@contextmanager
def on_cluster(scheduler: Any) -> Iterator[Workers]:
    """Workers from a Dask client, which stays open, or from a scheduler's address."""
    client = _connect(scheduler) if isinstance(scheduler, str) else scheduler
    cluster = _Cluster(client)
    try:
        try:
            client.wait_for_workers(1, timeout=_SECONDS_TO_WAIT_FOR_WORKERS)
        except TimeoutError:
            raise CsnError("The Dask scheduler has no workers. Start one: dask worker") from None
        yield cluster
    finally:
        cluster.release()
        if client is not scheduler:
            client.close()


def _connect(address: str) -> Any:
    try:
        return distributed.Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise CsnError(
            f"No Dask scheduler answers at {address} ({error}). Check the address, or start one: "
            "dask scheduler"
        ) from None
