groups:
  - name: symint
    rules:
      # Invalid input is left out, since it is the caller's fault.
      - record: symint:integrals:rate10m
        expr: sum(rate(ray_symint_integrals_total{status!="invalid"}[10m]))
      - record: symint:solved:ratio10m
        expr: (sum(rate(ray_symint_integrals_total{status=~"solved|diverges"}[10m])) or vector(0)) / (symint:integrals:rate10m > 0)

      # Against its own past, because the usual rate depends on what the callers bring.
      - alert: SymintSolveRateFalling
        expr: >-
          symint:solved:ratio10m < 0.9 * avg_over_time(symint:solved:ratio10m[1d])
          and symint:integrals:rate10m > 0.1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: The share of integrals solved is a tenth below its mean for the day

      - alert: SymintModelDown
        expr: max by (deployment) (ray_symint_deployment_up) == 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.deployment }} is not answering"

      - alert: SymintLatencyHigh
        expr: >-
          histogram_quantile(0.9, sum by (le) (rate(ray_symint_request_seconds_bucket{route="/v1/integrate"}[5m]))) > 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: More than a tenth of integrals take over a second

      - alert: SymintRefusingRequests
        expr: >-
          sum(rate(ray_symint_requests_total{code="429"}[5m]))
          / sum(rate(ray_symint_requests_total{route=~"/v1/.*"}[5m])) > 0.01
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Queues are full, and over 1% of requests get a 429

      # On Kubernetes, a pod that is gone is no longer a target, and has no `up` at all.
      - alert: SymintUnreachable
        expr: up{job="symint"} == 0 or absent(up{job="symint"})
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: Prometheus cannot scrape the service
