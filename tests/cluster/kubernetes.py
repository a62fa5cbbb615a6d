"""A real Kubernetes API server, and a small stand-in for KubeRay and the kubelet that runs what the server stores."""

import base64
import json
import os
import ssl
from contextlib import contextmanager

import httpx
import psutil
import yaml
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec

from tests.cluster.network import DATA, require
from tests.machine import confining_settings
from tests.support import ROOT, answers, data_file, wait_until

# Ray would start an idle worker for each of a pod's logical CPUs, and on two cores its agents would then be too late.
_NO_SPARE_WORKERS = {"RAY_enable_worker_prestart": "0", "RAY_prestart_worker_first_driver": "0"}
_UNITS = {"Mi": 2**20, "Gi": 2**30}


def _definition(group, kind, schema):
    plural = f"{kind.lower()}s"
    version = {"name": "v1", "served": True, "storage": True, "schema": {"openAPIV3Schema": schema}}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{plural}.{group}"},
        "spec": {
            "group": group,
            "scope": "Namespaced",
            "names": {"kind": kind, "plural": plural},
            "versions": [version],
        },
    }


class ApiServer:
    """kube-apiserver and etcd on the loopback of one host, with KubeRay's resources defined.

    No schema of the PodMonitor is at hand, so its definition accepts any fields.
    """

    def __init__(self, network):
        require("kube-apiserver", "kubectl", "etcd")
        definitions = [
            _definition("ray.io", kind, json.loads(data_file(f"kuberay/{kind.lower()}s.v1.json").read_text()))
            for kind in ("RayService", "RayJob")
        ]
        anything = {"type": "object", "x-kubernetes-preserve-unknown-fields": True}
        definitions.append(_definition("monitoring.coreos.com", "PodMonitor", anything))
        self.host = network.add_host("control")
        self._start()
        self.ask("create", "serviceaccount", "default")  # a controller would make it
        self.ask("create", "--filename=-", input="\n".join(map(json.dumps, definitions)))
        wait_until(lambda: self.kubectl("get", "rayservices,rayjobs,podmonitors").returncode == 0, pause=0.5)

    def _start(self):
        host, token, url = self.host, os.urandom(16).hex(), "https://127.0.0.1:6443"
        form = serialization.Encoding.PEM, serialization.PrivateFormat.TraditionalOpenSSL, serialization.NoEncryption()
        (host.data / "accounts.key").write_bytes(ec.generate_private_key(ec.SECP256R1()).private_bytes(*form))
        (host.data / "tokens.csv").write_text(f"{token},operator,1,system:masters\n")
        options = {
            "etcd-servers": "http://127.0.0.1:2379",
            "bind-address": "127.0.0.1",
            "advertise-address": host.address,
            "cert-dir": DATA,
            "token-auth-file": DATA / "tokens.csv",
            "authorization-mode": "RBAC",
            "service-cluster-ip-range": "10.78.0.0/24",
            "service-account-issuer": url,
            "service-account-key-file": DATA / "accounts.key",
            "service-account-signing-key-file": DATA / "accounts.key",
        }
        host.start("etcd", log="etcd.log")
        server = host.start("kube-apiserver", *(f"--{name}={value}" for name, value in options.items()), log="api.log")
        # The server writes its certificate, and then its key.
        wait_until(lambda: server.poll() is not None or (host.data / "apiserver.key").exists(), 120)
        assert server.poll() is None, (host.data / "api.log").read_text()
        trust, headers = ssl.create_default_context(cafile=host.data / "apiserver.crt"), bearer(token)
        with host.joined(), httpx.Client(base_url=url, verify=trust, headers=headers, trust_env=False) as client:
            wait_until(lambda: answers(client, "/readyz") and answers(client, "/api/v1/namespaces/default"), 180)
        self.ask("config", "set-cluster", "test", f"--server={url}", f"--certificate-authority={DATA}/apiserver.crt")
        self.ask("config", "set-credentials", "operator", f"--token={token}")
        self.ask("config", "set-context", "test", "--cluster=test", "--user=operator")
        self.ask("config", "use-context", "test")

    def kubectl(self, *arguments, **options):
        return self.host.run("kubectl", *arguments, cwd=ROOT, **options)

    def ask(self, *arguments, **options):
        done = self.kubectl(*arguments, **options)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def get(self, *names):
        return json.loads(self.ask("get", *names, "--output=json"))

    def secret(self, name, key):
        return base64.b64decode(self.get("secret", name)["data"][key]).decode()


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


def cluster_of(resource):
    return resource["spec"].get("rayClusterConfig") or resource["spec"]["rayClusterSpec"]


def groups_of(resource):
    return [cluster_of(resource)["headGroupSpec"], *cluster_of(resource)["workerGroupSpecs"]]


class Pod:
    """A group's pod, whose containers are processes on a host of its own. A folder stands for the volume."""

    def __init__(self, api, host, group, volume):
        self.host, self._group, self._volume = host, group, volume
        self.grace_seconds = group["template"]["spec"].get("terminationGracePeriodSeconds", 30)
        self.labels = group["template"].get("metadata", {}).get("labels", {})
        (self.container,) = group["template"]["spec"]["containers"]
        self.ports = {port["name"]: port["containerPort"] for port in self.container["ports"]}
        (host.home / "ray_bootstrap_config.yaml").write_text("{}")  # as in the image
        for variable in self.container.get("env", ()):
            value = variable["value"] if "value" in variable else api.secret(**variable["valueFrom"]["secretKeyRef"])
            host.environment[variable["name"]] = value

    def mounted(self, text, container=None):
        """Returns `text` with the folder in place of the path at which the container mounts the volume."""
        (mount,) = (container or self.container)["volumeMounts"]
        return text.replace(f"{mount['mountPath']}/", f"{self._volume}/")

    def initialise(self, shrink):
        for container in self._group["template"]["spec"].get("initContainers", ()):
            done = self.host.run(*(shrink(self.mounted(word, container)) for word in container["command"]))
            assert done.returncode == 0, done.stderr

    def start_ray(self, role):
        """KubeRay takes Ray's size from the container's limits, unless rayStartParams gives it."""
        limits = self.container["resources"]["limits"]
        parameters = {
            "num-cpus": limits["cpu"],
            "memory": int(limits["memory"][:-2]) * _UNITS[limits["memory"][-2:]],
            "metrics-export-port": 8080,
            "node-ip-address": self.host.address,
            "object-store-memory": 200 * 2**20,
        } | self._group["rayStartParams"]
        options = (f"--{name}={value}" for name, value in parameters.items())
        self.ray = self.host.start("ray", "start", "--block", *role, *options, log="ray.log")

    def log(self):
        return (self.host.data / "ray.log").read_text()

    def passes(self, probe):
        """Whether the container's livenessProbe or readinessProbe succeeds. The kubelet sends no token."""
        assert self.ray.poll() is None, self.log()
        request = self.container[probe]["httpGet"]
        with httpx.Client(trust_env=False) as client:
            return answers(client, f"http://{self.host.address}:{request['port']}{request['path']}")


class RayCluster:
    """The pods that KubeRay makes at first for a stored RayService or RayJob. Use it on the network."""

    def __init__(self, api, network, resource, volume, shrink=str):
        name, (head, *workers) = resource["metadata"]["name"], groups_of(resource)
        token = api.secret(cluster_of(resource)["authOptions"]["secretName"], "auth_token")
        groups = [head, *(group for group in workers for _ in range(group["replicas"]))]
        self.pods = [Pod(api, network.add_host(f"{name}-{at}"), group, volume) for at, group in enumerate(groups)]
        self.head, *self.workers = self.pods
        address = f"{self.head.host.address}:{self.head.ports['gcs-server']}"
        for pod in self.pods:
            pod.host.environment |= confining_settings() | _NO_SPARE_WORKERS
            pod.host.environment |= {"RAY_AUTH_MODE": "token", "RAY_AUTH_TOKEN": token, "RAY_ADDRESS": address}
            pod.initialise(shrink)
        url = f"http://{self.head.host.address}:{self.head.ports['dashboard']}"
        self.dashboard = httpx.Client(base_url=url, headers=bearer(token), timeout=120, trust_env=False)
        self.head.start_ray(["--head", "--no-monitor", "--dashboard-host=0.0.0.0"])
        wait_until(lambda: self.head.passes("readinessProbe"), 180, pause=0.5)
        wait_until(lambda: answers(self.dashboard, "/api/version"), pause=0.5)
        for pod in self.workers:
            pod.start_ray([f"--address={address}"])
        wait_until(lambda: all(pod.passes("livenessProbe") for pod in self.pods), 180, pause=0.5)

    def submit(self, entrypoint):
        """Starts a command through the Jobs API, and returns its path there."""
        reply = self.dashboard.post("/api/jobs/", json={"entrypoint": self.head.mounted(entrypoint)})
        return f"/api/jobs/{reply.raise_for_status().json()['submission_id']}"

    def has_succeeded(self, job):
        status = self.dashboard.get(job).json()["status"]
        assert status not in ("FAILED", "STOPPED"), self.dashboard.get(f"{job}/logs").json()["logs"]
        return status == "SUCCEEDED"

    def deploy(self, configuration):
        """Sends a serveConfigV2 to the head, as KubeRay does."""
        self.dashboard.put("/api/serve/applications/", json=yaml.safe_load(configuration)).raise_for_status()

    def application(self):
        """Returns what Serve's controller says of the service."""
        application = self.dashboard.get("/api/serve/applications/").json()["applications"]["symint"]
        assert application["status"] != "DEPLOY_FAILED", application
        return application

    def replicas(self, deployment):
        replicas = self.application()["deployments"][deployment]["replicas"]
        return [psutil.Process(replica["pid"]) for replica in replicas if replica["state"] == "RUNNING"]

    def close(self):
        self.dashboard.close()
        for pod in self.pods:
            pod.host.kill()


@contextmanager
def running(api, network, resource, volume, **options):
    with network.joined():
        cluster = RayCluster(api, network, resource, volume, **options)
        try:
            yield cluster
        finally:
            cluster.close()
