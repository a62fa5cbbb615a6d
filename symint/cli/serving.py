"""`symint serve`."""

import os
from typing import Any

import click

from symint.cli.support import address_option, no_ray_flag, note, require_extra, uses_ray
from symint.serving.settings import TOKEN_VARIABLE, Access, Limits, is_loopback, open_sets


@click.command()
@click.option("--host", default="127.0.0.1", help=f"Any but loopback needs a token in {TOKEN_VARIABLE}.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, help="0 picks a free one.")
@click.option(
    "--models", multiple=True, metavar="SET", help="A shipped set, folder or URI. Repeatable; the first is the default."
)
@click.option("--allow-anonymous", is_flag=True, help="Let anyone who can reach the host call, with no token.")
@click.option("--max-timeout", default=Limits.max_timeout, metavar="SECONDS", help="For one integral.")
@click.option("--max-beam", default=Limits.max_beam)
@click.option("--max-batch", default=Limits.max_batch, help="Integrands in one request.")
@click.option("--max-batch-seconds", default=Limits.max_batch_seconds, help="For one request.")
@click.option("--max-body-bytes", default=Limits.max_body_bytes)
@click.option("--max-queue", default=Limits.max_queue, help="Requests in a queue; a quarter of it for slow integrals.")
@click.option("--max-drain-seconds", default=Limits.max_drain_seconds, help="For requests in flight, after SIGTERM.")
@click.option("--max-workers", default=Limits.max_workers, help="Processes that do the requests' work.")
@click.option("--max-worker-mib", default=Limits.max_worker_mib, help="Memory of one worker.")
@click.option("--max-total-mib", default=Limits.max_total_mib, help="Memory of all workers together.")
@address_option
@no_ray_flag
def serve(
    host: str, port: int, models: tuple[str, ...], allow_anonymous: bool, address: str | None, no_ray: bool, **caps: Any
) -> None:
    """Serve the HTTP routes and the web page, until Ctrl-C or SIGTERM."""
    limits = Limits(**caps)
    access = Access.from_environment(public=not is_loopback(host), anonymous=allow_anonymous)
    require_extra("serve", ["fastapi", "uvicorn", "prometheus_client", "psutil", *([] if no_ray else ["ray"])])
    if any("://" in place for place in models):
        from symint.jobs.remote_sets import local_set

        models = tuple(str(click.get_current_context().with_resource(local_set(place))) for place in models)
    models = tuple(map(os.path.expanduser, models))  # now, since a private Ray has another home
    opened = open_sets(models)  # a wrong folder is an error before Ray starts
    if not (is_on_ray := uses_ray(address, no_ray)):
        from symint.serving.workers.messages import FORK_SERVER

        FORK_SERVER.launch()  # It loads while this process does.

    from symint.serving.listening import Address

    where = Address(host, port)

    def announce() -> None:
        note(f"serving on {where}")

    if not is_on_ray:
        from symint.serving.sets import Sets
        from symint.serving.standalone import serve_alone

        listener = where.listen()
        where = Address(host, listener.getsockname()[1])
        return serve_alone(listener, Sets(opened, has_specialist=not models), limits, access, announce)

    from symint.distributed.cluster import connect
    from symint.serving.cluster import TUNING

    if is_private := (address or os.environ.get("RAY_ADDRESS") or "local") == "local":
        with where.listen() as listener:  # a port in use is an error now, and not in half a minute
            where = Address(host, listener.getsockname()[1])
    note("starting Ray Serve, which takes about 15 s; --no-ray takes 3")
    with connect(address, TUNING, forwards_logs=True):
        from symint.serving.cluster.launch import serve_on_ray

        return serve_on_ray(where, models, limits, access, announce, behind_proxy=not is_private)
