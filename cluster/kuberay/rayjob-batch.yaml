# Integrates the files in /data/integrands into Parquet shards.
apiVersion: ray.io/v1
kind: RayJob
metadata:
  name: symint-batch
spec:
  entrypoint: >-
    symint batch /data/integrands --output /data/results/ --min-workers 1 --max-workers 128
  backoffLimit: 3  # each new cluster resumes from /data
  shutdownAfterJobFinishes: true
  ttlSecondsAfterFinished: 120  # time for a last scrape
  rayClusterSpec:
    rayVersion: 2.61.0
    authOptions: {mode: token, secretName: symint-ray}
    enableInTreeAutoscaling: true
    autoscalerOptions: {version: v2, idleTimeoutSeconds: 120}
    headGroupSpec:
      rayStartParams: {num-cpus: "0"}  # the head only directs
      template:
        metadata:
          labels: {symint/role: job}
        spec:
          securityContext: &security {runAsNonRoot: true, runAsUser: 1000, fsGroup: 1000}
          volumes: &volumes
            - {name: data, persistentVolumeClaim: {claimName: symint-data}}
          containers:
            - &node
              name: ray
              image: symint:0.1.0-cpu
              resources:
                requests: {cpu: "2", memory: 8Gi}
                limits: {cpu: "2", memory: 8Gi}
              volumeMounts: [{name: data, mountPath: /data}]
              ports:
                - {name: gcs-server, containerPort: 6379}
                - {name: dashboard, containerPort: 8265}
                - {name: metrics, containerPort: 8080}
              livenessProbe: &alive
                httpGet: {path: /api/healthz, port: 52365}
                initialDelaySeconds: 30
                timeoutSeconds: 5
                failureThreshold: 12
              readinessProbe: *alive
    workerGroupSpecs:
      - groupName: cpu
        replicas: 1
        minReplicas: 1
        maxReplicas: 16
        rayStartParams: {}
        template:
          spec:
            securityContext: *security
            volumes: *volumes
            containers:
              - &worker
                <<: *node
                resources:
                  requests: {cpu: "8", memory: 16Gi}
                  limits: {cpu: "8", memory: 16Gi}
                ports:
                  - {name: metrics, containerPort: 8080}
      - groupName: gpu
        replicas: 0
        minReplicas: 0
        maxReplicas: 8
        rayStartParams: {}
        template:
          spec:
            securityContext: *security
            volumes: *volumes
            tolerations: [{key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}]
            containers:
              - <<: *worker
                image: symint:0.1.0-cuda
                resources:
                  requests: {cpu: "4", memory: 16Gi, nvidia.com/gpu: 1}
                  limits: {cpu: "4", memory: 16Gi, nvidia.com/gpu: 1}
