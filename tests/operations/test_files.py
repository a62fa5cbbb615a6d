"""The images, manifests and scripts, as far as they can be checked without running them. tests/cluster runs them."""

import json
import os
import re
import shutil
import subprocess
import tomllib
from importlib.resources import files

import jsonschema
import pytest
import yaml
from packaging.requirements import Requirement
from ray.autoscaler._private.docker import docker_start_cmds
from ray.serve.schema import ServeDeploySchema

import symint
from symint.cli.main import commands
from symint.distributed.monitoring.dashboards import DATA_SOURCE, as_files
from tests.operations.support import load, program, symint_commands
from tests.support import ROOT

MANIFESTS = ("rayservice.yaml", "rayjob-tune.yaml", "rayjob-batch.yaml")
FILES = [path for folder in ("cluster", "docker") for path in (ROOT / folder).rglob("*") if path.is_file()]
PINS = dict(re.findall(r"^(\S+)==(\S+)$", (ROOT / "docker/constraints.txt").read_text(), re.MULTILINE))


def texts_in(node):
    if isinstance(node, dict | list):
        return [text for part in (node.values() if isinstance(node, dict) else node) for text in texts_in(part)]
    return [node] * isinstance(node, str)


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, cwd=ROOT, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize("name", MANIFESTS)
def test_a_cluster_has_the_images_ray_and_scales_its_gpus_from_zero(name):
    spec = load(f"cluster/kuberay/{name}")["spec"]
    cluster = spec.get("rayClusterConfig") or spec["rayClusterSpec"]
    assert (cluster["rayVersion"], cluster["authOptions"]["mode"]) == (PINS["ray"], "token")
    assert [group["minReplicas"] > 0 for group in cluster["workerGroupSpecs"]] == [True, False]


def test_copies_agree():
    assert yaml.safe_load(load("cluster/kuberay/rayservice.yaml")["spec"]["serveConfigV2"]) == load(
        "deployments/cluster.yaml"
    )
    assert {tag for path in FILES for tag in re.findall(r"symint:([\d.]+)-", path.read_text("latin-1"))} == {
        symint.__version__
    }
    assert {path.name: path.read_text() for path in (ROOT / "deployments/grafana").iterdir()} == as_files()
    assert DATA_SOURCE.items() <= load("docker/grafana/datasource.yaml")["datasources"][0].items()
    ours, composes = load("deployments/prometheus/prometheus.yml"), load("docker/prometheus.yml")
    ours["scrape_configs"][0] |= {
        key: composes["scrape_configs"][0][key] for key in ("static_configs", "authorization")
    }
    assert ours == composes


def test_the_image_pins_every_requirement_within_its_range():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    extras = re.search(r'"\.\[(.*)\]"', (ROOT / "docker/install.sh").read_text())[1].split(",")
    wanted = project["dependencies"] + [each for extra in extras for each in project["optional-dependencies"][extra]]
    assert [each for each in map(Requirement, wanted) if PINS[each.name] not in each.specifier] == []


@pytest.mark.parametrize("path", sorted((ROOT / "deployments").glob("*.yaml")), ids=lambda path: path.name)
def test_a_serve_config_passes_serves_schema(path):
    assert ServeDeploySchema.model_validate(load(path)).applications[0].name == "symint"


def test_the_launchers_config_passes_rays_schema():
    jsonschema.validate(load("cluster/aws.yaml"), json.loads((files("ray") / "autoscaler/ray-schema.json").read_text()))


def test_the_launcher_puts_rays_token_in_the_home_of_the_images_user():
    (home,) = re.findall(r"^ENV HOME=(\S+)", dockerfile := (ROOT / "docker/Dockerfile").read_text(), re.MULTILINE)
    mounts = {"~/.ray/auth_token": "token"}
    command = docker_start_cmds("ubuntu", "image", mounts, "symint", [], "symint", home, "docker")
    assert (":/home/symint/.ray/auth_token" in command, f"symint /data {home}/.ray" in dockerfile) == (True, True)


def test_each_cloud_machine_has_a_role_and_an_image_and_gpus_reach_their_container():
    kinds = load("cluster/aws.yaml")["available_node_types"]
    assert all({"IamInstanceProfile", "ImageId"} <= kind["node_config"].keys() for kind in kinds.values())
    assert "-e NVIDIA_VISIBLE_DEVICES=all" in kinds["gpu"]["docker"]["worker_run_options"]


def test_every_node_of_compose_and_of_the_launcher_leaves_rays_workers_their_priority():
    services, launcher = load("docker/compose.yaml")["services"], load("cluster/aws.yaml")
    assert [services[node]["environment"]["RAY_worker_niceness"] for node in ("head", "worker")] == ["0", "0"]
    for node in ("head", "worker"):
        assert re.match(r"RAY_worker_niceness=0 .* ray start ", launcher[f"{node}_start_ray_commands"][-1])


def test_each_symint_command_parses():
    texts = [text for name in MANIFESTS for text in texts_in(load(f"cluster/kuberay/{name}"))]
    texts += [(ROOT / "cluster/slurm.sh").read_text(), *(ROOT / "docs/operations.md").read_text().split("```")[1::2]]
    texts.append(" ".join(json.loads((ROOT / "docker/Dockerfile").read_text().rpartition("\nCMD ")[2])))
    found = [command for text in texts for command in symint_commands(text)]
    assert {name for name, *_ in found} >= {"batch", "tune", "generate", "serve", "dashboard"}
    for name, *arguments in found:
        commands.commands[name].make_context(name, arguments)


def test_the_scripts_pass_shellcheck():
    run(program("shellcheck"), *(path for path in FILES if path.suffix == ".sh"))


def test_promtool_checks_the_config_and_fires_every_alert():
    run(program("promtool"), "check", "config", "deployments/prometheus/prometheus.yml")
    run(program("promtool"), "test", "rules", "deployments/prometheus/alerts_test.yml")
    cases = [
        case for test in load("deployments/prometheus/alerts_test.yml")["tests"] for case in test["alert_rule_test"]
    ]
    rules = load("deployments/prometheus/alerts.yml")["groups"][0]["rules"]
    assert {case["alertname"] for case in cases if "exp_alerts" in case} == {
        rule["alert"] for rule in rules if "alert" in rule
    }


def test_compose_publishes_on_loopback_and_has_no_default_secret():
    if (own := ROOT / ".venv/compose/bin/docker-compose").exists():
        compose = [own]
    elif not shutil.which("docker") or subprocess.run(compose := ["docker", "compose"], capture_output=True).returncode:
        pytest.skip("Docker Compose is not installed")
    command = [*compose, "--env-file", os.devnull, "--file", "docker/compose.yaml", "config", "--format", "json"]
    secrets = dict.fromkeys(("RAY_AUTH_TOKEN", "SYMINT_TOKEN", "GRAFANA_PASSWORD"), "s3cret")
    services = json.loads(run(*command, env=os.environ | secrets))["services"].values()
    assert {port["host_ip"] for service in services for port in service.get("ports", [])} == {"127.0.0.1"}
    mounts = [volume["source"] for service in services for volume in service["volumes"] if volume["type"] == "bind"]
    assert all(map(os.path.exists, mounts))
    for name in secrets:
        done = subprocess.run(command, capture_output=True, text=True, cwd=ROOT, env=os.environ | secrets | {name: ""})
        assert (done.returncode, name in done.stderr) == (1, True)
