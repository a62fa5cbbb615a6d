"""An S3 bucket on a MinIO server, which is the only storage that the hosts share."""

import os

import boto3
import httpx
from botocore.config import Config

from tests.cluster.network import DATA, require
from tests.support import answers, wait_until

REGION = "us-east-1"


class Bucket:
    """Commands that start after it find its credentials in their environment. The test uses `read` and `write`."""

    name = "bucket"

    def __init__(self, network):
        require("minio")
        self._network, self.host = network, network.add_host("store")
        self.endpoint, self.key, self.secret = f"{self.host.address}:9000", "symint", os.urandom(12).hex()
        network.environment |= {
            "AWS_ACCESS_KEY_ID": self.key,
            "AWS_SECRET_ACCESS_KEY": self.secret,
            "AWS_DEFAULT_REGION": REGION,
        }
        self._client = boto3.client(
            "s3",
            endpoint_url=f"http://{self.endpoint}",
            aws_access_key_id=self.key,
            aws_secret_access_key=self.secret,
            region_name=REGION,
            config=Config(proxies={}, defaults_mode="legacy"),
        )
        self.start()
        with network.joined():
            self._client.create_bucket(Bucket=self.name)

    def start(self):
        """Starts the server, also after `host.kill()`. What it held is still there."""
        settings = {"MINIO_ROOT_USER": self.key, "MINIO_ROOT_PASSWORD": self.secret}
        settings |= {"MINIO_UPDATE": "off", "MINIO_BROWSER": "off", "MINIO_CALLHOME_ENABLE": "off"}
        command = ["minio", "server", "--quiet", "--address", self.endpoint, DATA / "objects"]
        server = self.host.start(*command, environment=settings, log="minio.log")
        with self._network.joined(), httpx.Client(base_url=f"http://{self.endpoint}", trust_env=False) as client:
            wait_until(lambda: server.poll() is not None or answers(client, "/minio/health/cluster"), 120)
        assert server.poll() is None, (self.host.data / "minio.log").read_text()

    def uri(self, path, bucket=name):
        return f"s3://{bucket}/{path}?endpoint_override={self.endpoint}&scheme=http&region={REGION}"

    def write(self, path, content):
        with self._network.joined():
            self._client.put_object(Bucket=self.name, Key=path, Body=content)

    def upload(self, folder, path):
        for file in folder.rglob("*"):
            if file.is_file():
                self.write(f"{path}/{file.relative_to(folder)}", file.read_bytes())

    def read(self, path):
        with self._network.joined():
            return self._client.get_object(Bucket=self.name, Key=path)["Body"].read()

    def files(self, prefix=""):
        """Returns the sorted paths that start with `prefix`, without the markers of folders."""
        with self._network.joined():
            pages = self._client.get_paginator("list_objects_v2").paginate(Bucket=self.name, Prefix=prefix)
            paths = [entry["Key"] for page in pages for entry in page.get("Contents", ())]
        return sorted(path for path in paths if not path.endswith("/"))
