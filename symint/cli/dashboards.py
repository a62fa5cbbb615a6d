"""`symint dashboard`."""

import os
from pathlib import Path

import click

from symint.cli.support import PATH, make_folder, require_extra
from symint.errors import InputError
from symint.files import atomic_file

TOKEN_VARIABLE = "GRAFANA_TOKEN"


@click.command()
@click.option("--output", type=PATH, metavar="DIR", help="Write them here. Default, without --url: dashboards.")
@click.option("--url", metavar="URL", help=f"Install them in this Grafana, with the token in {TOKEN_VARIABLE}.")
@click.option("--prometheus", metavar="URL", help="As Grafana reaches it. Default: as it is, or else localhost:9090.")
def dashboard(output: Path | None, url: str | None, prometheus: str | None) -> None:
    """Write the Grafana dashboards to a folder, or install them."""
    from symint.distributed.monitoring.dashboards import as_files

    if prometheus and not url:
        raise InputError("bad_option", "--prometheus goes with --url")
    if url:
        require_extra("dashboard", ["grafana_client"])
        from symint.distributed.monitoring.grafana import install

        if not (token := os.environ.get(TOKEN_VARIABLE, "").strip()):
            raise InputError("token_needed", f"set {TOKEN_VARIABLE} to the token of a Grafana service account")
        for line in install(url, token, prometheus):
            print(line)
    if output or not url:
        folder = make_folder(output or Path("dashboards"))
        for name, content in as_files().items():
            path = folder / name
            if not path.is_file() or path.read_bytes() != content.encode():
                with atomic_file(path) as temporary:
                    temporary.write_bytes(content.encode())
            print(path)
