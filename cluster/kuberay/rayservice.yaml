# The service, at symint-serve-svc:8000. docs/operations.md says what to create first.
apiVersion: ray.io/v1
kind: RayService
metadata:
  name: symint
spec:
  # A copy of deployments/cluster.yaml, which a test keeps equal.
  serveConfigV2: |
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
  rayClusterConfig:
    rayVersion: 2.61.0
    authOptions: {mode: token, secretName: symint-ray}
    enableInTreeAutoscaling: true
    autoscalerOptions: {version: v2, idleTimeoutSeconds: 120}
    headGroupSpec:
      rayStartParams: {num-cpus: "0"}  # the head only directs
      template:
        metadata:
          labels: {symint/role: service}
        spec:
          securityContext: &security {runAsNonRoot: true, runAsUser: 1000, fsGroup: 1000}
          volumes: &volumes
            - {name: data, persistentVolumeClaim: {claimName: symint-data}}
          terminationGracePeriodSeconds: &grace 180  # a request may take 150 s
          containers:
            - &node
              name: ray
              image: symint:0.1.0-cpu
              resources:  # docs/operations.md, under Sizing, derives each pod's memory
                requests: {cpu: "2", memory: 4Gi}
                limits: {cpu: "2", memory: 4Gi}
              volumeMounts: [{name: data, mountPath: /data}]
              env:
                - name: SYMINT_TOKEN
                  valueFrom: {secretKeyRef: {name: symint, key: token}}
                - {name: RAY_worker_niceness, value: "0"}  # leaves room below for the priority of long requests
                # Without this, a pod that is told to stop gives its requests 30 s, whatever its grace period.
                - {name: RAY_GRACEFUL_SHUTDOWN_DRAIN_TIMEOUT_S, value: "170"}
              ports:
                - {name: gcs-server, containerPort: 6379}
                - {name: dashboard, containerPort: 8265}
                - {name: metrics, containerPort: 8080}
                - {name: serve, containerPort: 8000}
              livenessProbe: &alive
                httpGet: {path: /api/healthz, port: 52365}
                initialDelaySeconds: 30
                timeoutSeconds: 5
                failureThreshold: 12
              readinessProbe: *alive
    workerGroupSpecs:
      - groupName: cpu
        replicas: 2
        minReplicas: 2
        maxReplicas: 16
        rayStartParams: {}
        template:
          spec:
            securityContext: *security
            volumes: *volumes
            terminationGracePeriodSeconds: *grace
            containers:
              - &worker
                <<: *node
                resources:
                  requests: {cpu: "8", memory: 16Gi}
                  limits: {cpu: "8", memory: 16Gi}
                ports:
                  - {name: metrics, containerPort: 8080}
                  - {name: serve, containerPort: 8000}
                readinessProbe:  # requests go only to pods whose proxy is up
                  httpGet: {path: /-/healthz, port: 8000}
                  periodSeconds: 5
                  failureThreshold: 1
      - groupName: gpu
        replicas: 0
        minReplicas: 0
        maxReplicas: 8
        rayStartParams: {}
        template:
          spec:
            securityContext: *security
            volumes: *volumes
            terminationGracePeriodSeconds: *grace
            tolerations: [{key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}]
            containers:
              - <<: *worker
                image: symint:0.1.0-cuda
                resources:
                  requests: {cpu: "4", memory: 16Gi, nvidia.com/gpu: 1}
                  limits: {cpu: "4", memory: 16Gi, nvidia.com/gpu: 1}
