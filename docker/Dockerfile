# From the repository's root:
#   docker build --file docker/Dockerfile --tag symint:0.1.0-cpu .
#   docker build --file docker/Dockerfile --tag symint:0.1.0-cuda --build-arg FLAVOR=cuda .
# CUDA's libraries come as wheels, and its driver from the host, so both images have the same base.
# Another BASE must be a Debian with Python 3.11 and its pip on the path.
ARG BASE=python:3.11.13-slim-bookworm
FROM $BASE

ARG FLAVOR=cpu
# Where torch comes from, as in install.sh.
ARG TORCH_INDEX

# Ray's VM launcher needs rsync and ssh, and some versions of KubeRay call wget.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends openssh-client procps rsync wget \
    && rm -rf /var/lib/apt/lists/*

# Into the system's Python, because KubeRay starts Ray from a login shell, which resets PATH.
WORKDIR /opt/symint
COPY pyproject.toml README.md ./
COPY symint symint
COPY deployments deployments
COPY docker/install.sh docker/constraints.txt docker/healthcheck.py docker/
RUN docker/install.sh "$FLAVOR" && rm -r symint

# Without ray_bootstrap_config.yaml, Ray asks cloud metadata addresses where it runs.
RUN useradd --create-home --uid 1000 symint \
    && echo '{}' > /home/symint/ray_bootstrap_config.yaml \
    && install --directory --owner symint /data /home/symint/.ray
USER 1000
WORKDIR /data
# Ray's VM launcher reads HOME from the image, and puts Ray's token under it.
# With its JIT on, torch would need a C compiler to train a Transformer on a GPU.
ENV HOME=/home/symint \
    TORCH_DISABLE_NATIVE_JIT=1 \
    RAY_USAGE_STATS_ENABLED=0 \
    RAY_USAGE_STATS_REPORT_URL=http://127.0.0.1:1/ \
    NVIDIA_DRIVER_CAPABILITIES=compute,utility

EXPOSE 8000
HEALTHCHECK --interval=15s --timeout=10s --start-period=120s \
    CMD ["python", "/opt/symint/docker/healthcheck.py", "http://127.0.0.1:8000/healthz"]
# It refuses to start without SYMINT_TOKEN.
CMD ["symint", "serve", "--host", "0.0.0.0"]
