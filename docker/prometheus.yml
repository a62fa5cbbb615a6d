# deployments/prometheus/prometheus.yml, with the address and the token of compose.yaml.
global:
  scrape_interval: 10s
  evaluation_interval: 30s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: symint
    static_configs:
      - targets: ["head:8000"]
    authorization: {credentials_file: /run/secrets/symint_token}
