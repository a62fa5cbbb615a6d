# The service on a cluster of a few cores, such as docker/compose.yaml's: serve deploy deployments/small.yaml
# symint[serve] must be installed on every node, and SYMINT_TOKEN set where Ray was started on each.
proxy_location: EveryNode
http_options:
  host: 0.0.0.0
  port: 8000
logging_config:
  enable_access_log: false
  log_level: WARNING

applications:
  - name: symint
    route_prefix: /
    import_path: symint.serving.cluster.application:build
    args:
      public: true  # it will not start without a token
