"""Runs episodes side by side: in processes on this machine, or on a Ray cluster. Outcomes come as they are ready."""

import logging
import os
import re
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import ExitStack
from functools import cache
from importlib.util import find_spec
from itertools import islice
from multiprocessing import get_context, parent_process
from threading import Thread
from typing import Any

from longtap.api.opening import keeping_weights
from longtap.core.errors import DeviceError, InputError, MissingExtraError
from longtap.evaluation.online.trying import Order, Outcome, try_task

RETRIES = 3
type Outcomes = Generator[Outcome]


def run_orders(orders: Sequence[Order], workers: int, ray: str | None) -> Outcomes:
    if ray:
        return _on_ray(orders, workers, ray)
    return _in_processes(orders, workers) if workers > 1 else _in_this_process(orders)


def _in_this_process(orders: Sequence[Order]) -> Outcomes:
    with keeping_weights():
        yield from map(try_task, orders)


def _a_few_at_once(submit: Callable[[Order], Future[Outcome]], orders: Sequence[Order], workers: int) -> Outcomes:
    waiting = iter(orders)
    running: set[Future[Outcome]] = set()
    while running := running | set(map(submit, islice(waiting, workers - len(running)))):
        finished, running = wait(running, return_when=FIRST_COMPLETED)
        yield from (future.result() for future in sorted(finished, key=lambda future: bool(future.exception())))


def _in_processes(orders: Sequence[Order], workers: int) -> Outcomes:
    try:
        with ProcessPoolExecutor(workers, get_context("spawn"), _end_with_parent) as pool:
            yield from _a_few_at_once(lambda order: pool.submit(_try_in_worker, order), orders, workers)
    except BrokenProcessPool as error:
        raise DeviceError("A worker process died, perhaps for lack of memory.") from error


def _try_in_worker(order: Order) -> Outcome:
    _keep_weights_for_life()
    return try_task(order)


@cache
def _keep_weights_for_life() -> ExitStack:
    """The cache holds the stack open until the worker's process ends."""
    (life := ExitStack()).enter_context(keeping_weights())
    return life


def _end_with_parent() -> None:
    """A pool's workers would outlive an evaluation that is killed, and go on paying for model calls."""

    def watch() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    Thread(target=watch, daemon=True).start()


def _on_ray(orders: Sequence[Order], workers: int, address: str) -> Outcomes:
    """It joins a cluster and never starts one, since a new head node asks the cloud's metadata service about itself."""
    if not re.fullmatch(r"[\w.\[\]:-]+:\d+", address):
        raise InputError(f'--ray takes the HOST:PORT of a running cluster, not "{address}".')
    if not find_spec("ray"):
        raise MissingExtraError("--ray", "ray")
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    if re.match(r"(localhost|127\.[\d.]+):", address):
        # Despite its name, this keeps Ray on loopback on every system. Otherwise it looks for an outside address.
        os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
    import ray

    try:
        ray.init(address, log_to_driver=False, logging_level=logging.ERROR)
    # Another version of Ray or Python, and a machine that is no node of the cluster, are a `RuntimeError`.
    except (ConnectionError, RuntimeError, ray.exceptions.RayError) as error:
        raise DeviceError(f"Cannot join the Ray cluster at {address}: {error}") from error
    try:
        remote: Any = ray.remote(max_retries=RETRIES)(_try_in_worker)
        yield from _a_few_at_once(lambda order: remote.remote(order).future(), orders, workers)
    except ray.exceptions.RayTaskError as error:
        raise error.cause from error
    except (ConnectionError, ray.exceptions.RayError) as error:
        raise DeviceError(f"The Ray cluster at {address} failed: {error}") from error
    finally:
        ray.shutdown()
