"""The configs in deployments/, checked without starting Ray."""

import pytest
import yaml
from ray.serve._private.build_app import build_app
from ray.serve.schema import ServeDeploySchema

from symint import InputError
from symint.serving.cluster.application import build
from symint.serving.cluster.proxy import CONTROLLER_OPTIONS
from tests.support import ROOT


def read(name):
    return ServeDeploySchema.model_validate(yaml.safe_load((ROOT / "deployments" / name).read_text()))


def test_the_clusters_config_names_every_deployment_and_needs_a_token(monkeypatch):
    (application,) = read("cluster.yaml").applications
    monkeypatch.delenv("SYMINT_TOKEN", raising=False)
    with pytest.raises(InputError, match="SYMINT_TOKEN"):
        build(application.args)
    monkeypatch.setenv("SYMINT_TOKEN", "s3cret")
    built = build_app(build(application.args), name=application.name).deployments
    assert {each.name for each in built} == {each.name for each in application.deployments}
    scalings = [each.autoscaling_config for each in application.deployments]
    assert {(each["upscale_delay_s"], each["downscale_delay_s"]) for each in scalings} == {(15, 60)}
    assert "s3cret" not in repr([each.init_args for each in built])


@pytest.mark.parametrize("name", ["cluster.yaml", "laptop.yaml"])
def test_a_config_gives_the_proxy_what_the_command_gives_it(name):
    assert read(name).controller_options.runtime_env == CONTROLLER_OPTIONS["runtime_env"]


def test_the_laptops_config_stays_on_loopback():
    assert read("laptop.yaml").http_options.host == "127.0.0.1"


@pytest.mark.parametrize("arguments", [{"max_beem": 3}, {"allow_anonymous": "false"}, {"max_queue": "many"}])
def test_a_wrong_argument_is_named(arguments):
    with pytest.raises(InputError, match=next(iter(arguments))):
        build(arguments)
