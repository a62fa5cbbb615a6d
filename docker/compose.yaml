# A Ray head and a worker, the service on them, Prometheus and Grafana. docs/operations.md says how to start it.
name: symint

x-ray: &ray
  image: symint:0.1.0-cpu
  pull_policy: never
  init: true
  restart: unless-stopped
  shm_size: 2gb
  volumes: ["data:/data"]
  environment:
    RAY_AUTH_TOKEN: ${RAY_AUTH_TOKEN:?set it to a secret, for Ray}
    SYMINT_TOKEN: ${SYMINT_TOKEN:?set it to a secret, for callers of the service}
    RAY_worker_niceness: "0" # leaves room below for the priority of long requests
  healthcheck:
    test: [CMD, python, /opt/symint/docker/healthcheck.py, "http://127.0.0.1:52365/api/healthz"]

services:
  head:
    <<: *ray
    pull_policy: build
    build: {context: .., dockerfile: docker/Dockerfile}
    command: ray start --head --block --port 6379 --dashboard-host 0.0.0.0 --num-cpus 1
    ports:
      - 127.0.0.1:8000:8000 # the service
      - 127.0.0.1:8265:8265 # Ray's dashboard and Jobs API

  worker:
    <<: *ray
    command: ray start --block --address head:6379
    depends_on: {head: {condition: service_healthy}}

  # The service runs on the two nodes above. This deploys it, and does so again if a restarted head has lost it.
  service:
    <<: *ray
    command:
      - bash
      - -c
      - |
        export RAY_DASHBOARD_ADDRESS=http://head:8265
        while true; do
          serve status | grep --quiet '^  symint:' || serve deploy /opt/symint/deployments/small.yaml
          sleep 30
        done
    healthcheck:
      test: [CMD, python, /opt/symint/docker/healthcheck.py, "http://head:8000/healthz"]
    depends_on: {worker: {condition: service_healthy}}

  prometheus:
    image: prom/prometheus:v3.5.0
    restart: unless-stopped
    secrets: [symint_token]
    volumes:
      - ./prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ../deployments/prometheus/alerts.yml:/etc/prometheus/alerts.yml:ro
      - prometheus:/prometheus
    ports: ["127.0.0.1:9090:9090"]

  grafana:
    image: grafana/grafana:12.1.0
    restart: unless-stopped
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?set it to a password, for the user admin}
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_ANALYTICS_CHECK_FOR_UPDATES: "false"
      GF_ANALYTICS_CHECK_FOR_PLUGIN_UPDATES: "false"
    volumes:
      - ./grafana/datasource.yaml:/etc/grafana/provisioning/datasources/symint.yaml:ro
      - ./grafana/dashboards.yaml:/etc/grafana/provisioning/dashboards/symint.yaml:ro
      - ../deployments/grafana:/etc/grafana/symint:ro
      - grafana:/var/lib/grafana
    ports: ["127.0.0.1:3000:3000"]

secrets:
  symint_token: {environment: SYMINT_TOKEN}

volumes:
  data:
  prometheus:
  grafana:
