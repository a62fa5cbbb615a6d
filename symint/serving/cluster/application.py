"""Builds the Serve application. The configs in deployments/ name `build`, and `symint serve` calls `bind`."""

import math
import os
import sys
from collections.abc import Mapping, Sequence
from dataclasses import fields
from typing import Any

from ray import serve
from ray.serve import Application, Deployment

from symint.distributed.parcels import Download, send_set
from symint.errors import InputError
from symint.models.folders import ModelSet, portable_place
from symint.models.variants import VARIANTS
from symint.serving.cluster import deployments
from symint.serving.cluster.copies import Copies
from symint.serving.cluster.models import ModelDeployment
from symint.serving.jobs import SetKey
from symint.serving.listening import Address
from symint.serving.sets import Sets
from symint.serving.settings import Access, Limits, open_sets

ENSEMBLE = "ensemble"
QUIET = {"enable_access_log": False, "log_level": "WARNING"}
CPUS = 0.05  # replicas are mostly idle, and all of them must fit on a small machine
CORES_PER_REPLICA = 8  # on one machine, where a replica only speaks HTTP for its workers


def build(arguments: Mapping[str, Any]) -> Application:
    """Takes a config's `args`: `models`, `public`, `allow_anonymous`, and the names in `Limits`."""
    known = ["models", "public", "allow_anonymous", *(item.name for item in fields(Limits))]
    if unknown := [name for name in arguments if name not in known]:
        raise InputError("bad_option", f"unknown argument {unknown[0]!r}; the names are {', '.join(known)}")
    caps = dict(arguments)
    models, public, anonymous = caps.pop("models", []), caps.pop("public", False), caps.pop("allow_anonymous", False)
    if not isinstance(public, bool) or not isinstance(anonymous, bool):
        raise InputError("bad_option", "public and allow_anonymous must each be true or false")
    access = Access.from_environment(public=public, anonymous=anonymous)
    # This process ends once the application is built, so it can send no set. Each node fetches one that is at a URI.
    given = [Download(each) if "://" in each else each for each in ([models] if isinstance(models, str) else models)]
    copies = {ModelSet.open(os.fspath(each)).digest: each for each in given if isinstance(each, Download)}
    return bind([os.fspath(each) for each in given], Limits(**caps), access, copies=copies)


def bind(
    places: Sequence[str], limits: Limits, access: Access, direct: Address | None = None, copies: Copies | None = None
) -> Application:
    """Builds the Serve application.

    With `direct`, it is for one machine. The ensemble is then the only deployment, since each replica takes seconds
    to start and a hop costs more than a model's work, and it listens at that address itself. Without `copies`,
    this process sends its sets to the nodes, and so must stay alive.
    """

    def deploy(kind: Any, name: str, target: int, *arguments: Any, **options: Any) -> Application:
        """`target` is how many requests at once a replica should have, on average, before another is added."""
        scaling = {"min_replicas": 1, "max_replicas": 2, "upscale_delay_s": 15, "downscale_delay_s": 60}
        if "num_replicas" not in options:
            options["autoscaling_config"] = scaling | {"target_ongoing_requests": target}
        deployment: Deployment = serve.deployment(
            kind,
            name=name,
            ray_actor_options={"num_cpus": CPUS},
            # More than the service's own queues admit, so that they are what refuses, in JSON, and pings get through.
            max_ongoing_requests=int(4 * limits.max_queue) + 100,
            graceful_shutdown_timeout_s=limits.draining_seconds,
            graceful_shutdown_wait_loop_s=0.2,
            health_check_period_s=2,
            logging_config=QUIET,
            **options,
        )
        return deployment.bind(*arguments)

    opened = {portable_place(place): model_set for place, model_set in open_sets(places).items()}
    sets, others = Sets(opened, has_specialist=not places), None
    if not direct:
        if copies is None:
            copies = {each.digest: send_set(each.place) for each in opened.values()}
        models = {
            name: deploy(ModelDeployment, name, 2, name, held, copies)
            for name in dict.fromkeys([*VARIANTS, *sets.model_names])
            if (held := [SetKey.of(each) for each in opened.values() if name in each.models])
        }
        others = deployments.Others(
            models,
            deploy(deployments.SlowLaneDeployment, "slow-lane", 4, sets.keys, models, limits, copies),
            deploy(deployments.ArithmeticDeployment, "arithmetic", 4, limits),
            copies,
        )
    return deploy(
        deployments.EnsembleDeployment,
        ENSEMBLE,
        32,
        sets,
        others,
        limits,
        access,
        direct,
        # Serve cannot count requests that pass by its proxy, so it cannot scale on them.
        **({"num_replicas": direct_replicas()} if direct else {}),
        max_queued_requests=int(limits.max_queue),
        backpressure_config={"status_code": 429, "retry_after_s": 1},
    )


def direct_replicas() -> int:
    """Only Linux shares a port's connections out among processes."""
    return min(8, math.ceil(len(os.sched_getaffinity(0)) / CORES_PER_REPLICA)) if sys.platform == "linux" else 1
