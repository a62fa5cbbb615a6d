# For the Prometheus Operator. Any one pod of the service gathers its whole cluster's series, so only heads are scraped.
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: symint-service
spec:
  selector:
    matchLabels: {ray.io/node-type: head, symint/role: service}
  podMetricsEndpoints:
    - port: serve
      interval: 10s
      authorization: {credentials: {name: symint, key: token}}
      relabelings: [{targetLabel: job, replacement: symint}]
---
# A job has a cluster of its own, with no service, so Ray's own port is scraped. That needs Ray's token.
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: symint-jobs
spec:
  selector:
    matchLabels: {ray.io/node-type: head, symint/role: job}
  podMetricsEndpoints:
    - port: metrics
      interval: 10s
      authorization: {credentials: {name: symint-ray, key: auth_token}}
      metricRelabelings: [{action: keep, sourceLabels: [__name__], regex: ray_symint_.*}]
