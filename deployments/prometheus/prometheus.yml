# prometheus --config.file deployments/prometheus/prometheus.yml --web.listen-address 127.0.0.1:9090
global:
  scrape_interval: 10s
  evaluation_interval: 30s

rule_files: [alerts.yml]

scrape_configs:
  # The service gathers every node's series, those of tuning and batch jobs too. So name one address for a cluster.
  - job_name: symint
    static_configs:
      - targets: ["127.0.0.1:8000"]
    # If the service has a SYMINT_TOKEN:
    # authorization: {credentials_file: /run/secrets/symint_token}
