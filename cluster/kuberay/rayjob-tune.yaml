# Tunes all eight models into /data/search, on GPUs. With --gpus-per-trial 0 it uses the CPU group.
apiVersion: ray.io/v1
kind: RayJob
metadata:
  name: symint-tune
spec:
  entrypoint: >-
    symint tune --data /data/corpus --output /data/search --storage /data/trials --study-storage journal
    --preset cpu --trials 48 --gpus-per-trial 0.25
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
          initContainers:
            - name: corpus
              image: symint:0.1.0-cpu
              command: [sh, -c, "test -e /data/corpus/corpus.json || symint generate --output /data/corpus --no-ray"]
              resources: &head  # a namespace with a quota refuses a container that has none
                requests: {cpu: "2", memory: 8Gi}
                limits: {cpu: "2", memory: 8Gi}
              volumeMounts: [{name: data, mountPath: /data}]
          containers:
            - &node
              name: ray
              image: symint:0.1.0-cpu
              resources: *head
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
                  requests: {cpu: "8", memory: 32Gi}  # a trial's worker grows to 3 GB
                  limits: {cpu: "8", memory: 32Gi}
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
