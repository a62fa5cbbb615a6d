"""The manifests, applied to a real API server as docs/operations.md says, and then run from what it has stored."""

import json
import re
from contextlib import suppress

import httpx
import psutil
import pyarrow.parquet as pq
import pytest
import yaml

from symint.learning.iteration.ledger import Ledger
from tests.cluster.kubernetes import ApiServer, bearer, groups_of, running
from tests.cluster.prometheus import EASY, SUM, Prometheus, calling, hard, panels
from tests.distributed.conftest import TINY_SEARCH
from tests.support import ROOT, wait_until

MANIFESTS = ROOT / "cluster/kuberay"


@pytest.fixture(scope="module")
def api(network):
    """The server, after the manual's commands."""
    api = ApiServer(network)
    commands = re.search(r"## Kubernetes\n.*?```sh\n(.*?)```", (ROOT / "docs/operations.md").read_text(), re.DOTALL)[1]
    assert [path.name for path in MANIFESTS.iterdir() if path.name not in commands] == []
    done = api.host.run("bash", "-e", "-c", commands, cwd=ROOT)
    assert (done.returncode, done.stderr) == (0, "")
    return api


def test_every_manifest_passes_strict_validation_and_applying_it_again_changes_nothing(api):
    api.ask("apply", "--dry-run=server", "--validate=strict", "--filename", MANIFESTS)
    assert api.kubectl("diff", "--filename", MANIFESTS).returncode == 0


@pytest.mark.parametrize(
    ("name", "right", "wrong", "complaint"),
    [
        ("rayservice", "mountPath", "mountpath", "unknown field"),
        ("rayjob-tune", "backoffLimit", "backOffLimit", "unknown field"),
        ("rayjob-batch", "mode: token", "mode: tokens", "Unsupported value"),
        ("storage", "accessModes", "accessMode", "unknown field"),
    ],
)
def test_a_misspelt_manifest_is_refused(api, name, right, wrong, complaint):
    text = (MANIFESTS / f"{name}.yaml").read_text().replace(right, wrong).replace("  name: symint", "  name: other", 1)
    done = api.kubectl("apply", "--filename=-", input=text)
    assert (done.returncode, complaint in done.stderr, wrong.split()[-1] in done.stderr) == (1, True, True), done.stderr


def test_every_pod_template_is_a_valid_pod_with_a_volume_that_exists(api):
    """The custom resources' schemas know the fields of a pod, but not the rules that hold between them."""
    templates = [group["template"] for each in api.get("rayservices,rayjobs")["items"] for group in groups_of(each)]
    pods = [
        template | {"apiVersion": "v1", "kind": "Pod", "metadata": template.get("metadata", {}) | {"name": f"p{at}"}}
        for at, template in enumerate(templates)
    ]
    create, text = ["create", "--dry-run=server", "--validate=strict", "--filename=-"], "\n".join(map(json.dumps, pods))
    api.ask("label", "namespace", "default", "pod-security.kubernetes.io/enforce=baseline")
    assert api.ask(*create, input=text).count("created") == 9
    refused = api.kubectl(*create, input=text.replace('"/data", "name": "data"', '"/data", "name": "date"'))
    assert refused.stderr.count('Not found: "date"') >= 9
    for claim in {volume["persistentVolumeClaim"]["claimName"] for pod in pods for volume in pod["spec"]["volumes"]}:
        assert api.get("persistentvolumeclaim", claim)["spec"]["accessModes"] == ["ReadWriteMany"]


def scrape(api, monitor, cluster):
    """Returns a function that reads the page which a PodMonitor names on the cluster's head."""
    spec = api.get("podmonitor", monitor)["spec"]
    (endpoint,) = spec["podMetricsEndpoints"]
    assert spec["selector"]["matchLabels"] == cluster.head.labels | {"ray.io/node-type": "head"}
    url = f"http://{cluster.head.host.address}:{cluster.head.ports[endpoint['port']]}/metrics"
    headers = bearer(api.secret(**endpoint["authorization"]["credentials"]))
    return lambda: httpx.get(url, headers=headers, timeout=60, trust_env=False).raise_for_status().text


def run_job(api, network, name, volume, options, series, **settings):
    """Runs a stored RayJob on its own cluster, and waits until its PodMonitor's page has shown `series`."""
    resource = api.get("rayjob", name)
    with running(api, network, resource, volume, **settings) as cluster:
        job, page = cluster.submit(f"{resource['spec']['entrypoint']} {options}"), scrape(api, "symint-jobs", cluster)
        wait_until(lambda: cluster.has_succeeded(job) or series in page(), 400, pause=2)
        wait_until(lambda: cluster.has_succeeded(job), 400, pause=1)
        wait_until(lambda: series in page(), pause=2)
        assert all(pod.passes("livenessProbe") and pod.passes("readinessProbe") for pod in cluster.pods)


def test_the_batch_job_runs(api, network, tmp_path):
    (tmp_path / "integrands").mkdir()
    rows = [f"{number}*sin(x)" for number in range(1, 21)]
    (tmp_path / "integrands/all.txt").write_text("\n".join(rows))
    run_job(api, network, "symint-batch", tmp_path, "", "ray_symint_job_rows_total")
    table = pq.read_table(tmp_path / "results")
    assert (table["integrand"].to_pylist(), set(table["symint_status"].to_pylist())) == (rows, {"solved"})


def test_the_tuning_job_makes_its_corpus_and_runs(api, network, tmp_path):
    (tmp_path / "tiny.yaml").write_text(TINY_SEARCH)
    options = "--model lstm-string-polish --trials 1 --config /data/tiny.yaml --gpus-per-trial 0"

    def shrink(command):
        return command.replace("symint generate", "symint generate --max-factors 2")

    run_job(api, network, "symint-tune", tmp_path, options, "ray_symint_trials", shrink=shrink)
    assert (tmp_path / "search/lstm-string-polish/model.json").is_file()


@pytest.fixture(scope="module")
def volume(tmp_path_factory):
    return tmp_path_factory.mktemp("volume")


@pytest.fixture(scope="module")
def service(api, network, volume):
    """The stored RayService's cluster, with its application running."""
    resource = api.get("rayservice", "symint")
    with running(api, network, resource, volume) as cluster:
        assert not any(pod.passes("readinessProbe") for pod in cluster.workers)
        cluster.deploy(resource["spec"]["serveConfigV2"])
        wait_until(lambda: cluster.application()["status"] == "RUNNING", 400, pause=2)
        wait_until(lambda: all(pod.passes("readinessProbe") for pod in cluster.pods), pause=1)
        yield cluster


@pytest.fixture(scope="module")
def headers(api):
    return bearer(api.secret("symint", "token"))


@pytest.fixture(scope="module")
def prometheus(api, service):
    return Prometheus(service.head.host, api.secret("symint", "token"))


def test_every_pod_answers_callers_who_have_the_secrets_token(api, service, headers):
    for pod in service.pods:
        url = f"http://{pod.host.address}:{pod.ports['serve']}{EASY[0]}"
        assert httpx.post(url, json=EASY[1], timeout=60, trust_env=False).status_code == 401
        assert httpx.post(url, json=EASY[1], headers=headers, timeout=60, trust_env=False).json()["status"] == "solved"
    assert 'ray_symint_deployment_up{deployment="slow-lane"} 1' in scrape(api, "symint-service", service)()


def test_replicas_have_the_manifests_settings_and_priority_and_stay_off_the_head(api, service):
    (written,) = yaml.safe_load(api.get("rayservice", "symint")["spec"]["serveConfigV2"])["applications"]
    deployments = service.application()["deployments"]
    assert deployments.keys() == {each["name"] for each in written["deployments"]}
    for each in written["deployments"]:
        in_force = deployments[each["name"]]["deployment_config"]
        assert each["autoscaling_config"].items() <= in_force["autoscaling_config"].items()
        assert each["ray_actor_options"].items() <= in_force["ray_actor_options"].items()
        assert in_force["graceful_shutdown_timeout_s"] < service.head.grace_seconds
    replicas = {replica for name in deployments for replica in service.replicas(name)}
    assert replicas.isdisjoint(service.head.host.processes())
    assert {replica.nice() for replica in replicas} == {service.head.ray.nice()}  # Ray's default would make it 15


def test_a_model_that_hangs_raises_its_alert_until_it_answers_again(service, prometheus):
    alert, model = "SymintModelDown", "lstm-subtree-irpp"
    wait_until(lambda: prometheus.history(f'ray_symint_deployment_up{{deployment="{model}"}} == 1'), pause=1)
    assert not prometheus.history(f'ALERTS{{alertname="{alert}", alertstate="firing", deployment="{model}"}}')
    (replica,) = service.replicas(model)
    replica.suspend()
    wait_until(lambda: prometheus.alerts("firing").get(alert, {}).get("deployment") == model, 120, pause=1)
    with suppress(psutil.NoSuchProcess):  # Serve may have replaced it
        replica.resume()
    wait_until(lambda: alert not in prometheus.alerts("firing"), 120, pause=1)


@pytest.fixture(scope="module")
def burst(service, prometheus, headers):
    """Hard integrals come in until the slow lane has grown. Returns its number of replicas before that.

    The test of the dashboards asks for it too, so that the wait for the lane to shrink passes meanwhile.
    """
    before = len(service.replicas("slow-lane"))
    with calling(service.head.host, *[hard(3)] * 4, pause=0.01, headers=headers):
        wait_until(lambda: len(service.replicas("slow-lane")) > before, 240, pause=2)
    return before


def test_every_query_of_every_dashboard_has_data_from_the_service_and_from_jobs(
    service, prometheus, headers, volume, burst
):
    (volume / "tiny.yaml").write_text("policy: {epochs: 1}\n")
    (volume / "rows.txt").write_text("x*exp(x)\n" * 100_000)
    learn = "symint learn --output /data/learnt --model policy --config /data/tiny.yaml --trials 1"
    learn += " --problems 62 --timeout 0.2 --held-out 4 --held-out-timeout 0.2"
    with calling(service.head.host, EASY, SUM, headers=headers):
        learning = service.submit(learn)
        job = service.submit("symint batch /data/rows.txt --output /data/rows.parquet --max-workers 1")
        wait_until(lambda: service.has_succeeded(job) or not prometheus.empty_panels("batch"), 300, pause=2)
        service.dashboard.post(f"{job}/stop").raise_for_status()
        wait_until(lambda: service.has_succeeded(learning), 400, pause=2)
    boards = [path.stem.removeprefix("symint-") for path in (ROOT / "deployments/grafana").iterdir()]
    with suppress(AssertionError):
        wait_until(lambda: not prometheus.empty_panels(*boards), 45, pause=2)  # for the last scrapes
    assert prometheus.empty_panels(*boards) == set()
    (outcome,) = Ledger(volume / "learnt").rounds
    assert outcome["after"]["score"] in prometheus.history(panels("learning")["Held-out score"][0])


def test_a_replica_that_a_burst_added_is_given_back_sooner_than_serves_default_of_ten_minutes(service, burst):
    wait_until(lambda: len(service.replicas("slow-lane")) == burst, 180, pause=2)


def test_a_pod_that_is_told_to_stop_drains_for_as_long_as_a_request_may_take(service):
    pod = service.workers[-1]
    needed = service.application()["deployments"]["slow-lane"]["deployment_config"]["graceful_shutdown_timeout_s"]
    pod.ray.terminate()
    seconds = wait_until(lambda: re.search(r"Draining for up to ([\d.]+) seconds", pod.log()))[1]
    assert needed <= float(seconds) < pod.grace_seconds
