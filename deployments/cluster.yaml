# The service on a cluster: serve deploy deployments/cluster.yaml
# symint[serve] must be installed on every node, and SYMINT_TOKEN set where Ray was started on each.
proxy_location: EveryNode
http_options:
  host: 0.0.0.0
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
    args:
      public: true  # it will not start without a token
      max_total_mib: 2048  # for the workers of each replica
    deployments:
      # The ensemble parses and verifies, in Python, so it is the first to run short.
      # A replica with workers reserves 3 GiB, so that Ray puts no more of them on a node than it has room for.
      - name: ensemble
        ray_actor_options: {num_cpus: 1, memory: &memory 3221225472}
        autoscaling_config: &scaling  # it replaces all of the code's settings
          min_replicas: 2
          max_replicas: 32
          target_ongoing_requests: 32
          upscale_delay_s: 15
          downscale_delay_s: 60
      - name: slow-lane
        ray_actor_options: {num_cpus: 2, memory: *memory}
        autoscaling_config: {<<: *scaling, min_replicas: 1, max_replicas: 32, target_ongoing_requests: 2}
      - name: arithmetic
        ray_actor_options: {num_cpus: 0.25, memory: *memory}
        autoscaling_config: {<<: *scaling, min_replicas: 1, max_replicas: 8, target_ongoing_requests: 4}

      # This model meets every integral, and the others only those that it fails.
      - name: lstm-string-polish
        # For GPU replicas of all eight, set num_gpus to 0.125, and install onnxruntime-gpu on the GPU nodes.
        ray_actor_options: &resources {num_cpus: 0.5, num_gpus: 0}
        autoscaling_config: {<<: *scaling, min_replicas: 2, max_replicas: 32, target_ongoing_requests: 2}
      - &model
        name: lstm-string-irpp
        ray_actor_options: *resources
        autoscaling_config: {<<: *scaling, min_replicas: 1, max_replicas: 8, target_ongoing_requests: 2}
      - {<<: *model, name: lstm-subtree-polish}
      - {<<: *model, name: lstm-subtree-irpp}
      - {<<: *model, name: transformer-string-polish}
      - {<<: *model, name: transformer-string-irpp}
      - {<<: *model, name: transformer-subtree-polish}
      - {<<: *model, name: transformer-subtree-irpp}
