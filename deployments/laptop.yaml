# The service on one machine, for that machine alone: serve run deployments/laptop.yaml
# docs/serving.md lists the arguments and the deployments.
proxy_location: HeadOnly
http_options:
  host: 127.0.0.1  # Serve's own default is every address
  port: 8000
logging_config:
  enable_access_log: false
  log_level: WARNING

applications:
  - name: symint
    route_prefix: /
    import_path: symint.serving.cluster.application:build
