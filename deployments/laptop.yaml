# The service on one machine, for that machine alone: serve run deployments/laptop.yaml
# docs/serving.md lists the arguments and the deployments.
proxy_location: HeadOnly
http_options:
  host: 127.0.0.1  # Serve's own default is every address
  port: 8000
controller_options:  # the proxies inherit it, and answer 503 instead of 500 when a replica is lost at work
  runtime_env:
    env_vars:
      RAY_SERVE_HTTP_PROXY_CALLBACK_IMPORT_PATH: symint.serving.cluster.proxy.middlewares
      RAY_SERVE_PROXY_READY_CHECK_TIMEOUT_S: "30"  # so that a proxy can start on a busy node
logging_config:
  enable_access_log: false
  log_level: WARNING

applications:
  - name: symint
    route_prefix: /
    import_path: symint.serving.cluster.application:build
