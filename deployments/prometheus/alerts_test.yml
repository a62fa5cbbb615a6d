# promtool test rules deployments/prometheus/alerts_test.yml
# In each test the series are healthy for an hour, when the alert must be quiet, and then go wrong.
rule_files: [alerts.yml]
evaluation_interval: 1m

tests:
  - interval: 1m
    input_series:
      - {series: 'ray_symint_integrals_total{status="solved"}', values: 0+600x60 36000+300x30}
      - {series: 'ray_symint_integrals_total{status="timeout"}', values: 0+10x60 600+300x30}
      - {series: 'ray_symint_integrals_total{status="invalid"}', values: 0+0x30 0+5000x60}
    alert_rule_test:
      - {eval_time: 59m, alertname: SymintSolveRateFalling}
      - eval_time: 80m
        alertname: SymintSolveRateFalling
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: The share of integrals solved is a tenth below its mean for the day}

  - interval: 1m
    input_series:
      - {series: 'ray_symint_deployment_up{deployment="lstm-string-irpp"}', values: 1+0x60 0+0x30}
      - {series: 'ray_symint_deployment_up{deployment="slow-lane"}', values: 1+0x90}
    alert_rule_test:
      - {eval_time: 59m, alertname: SymintModelDown}
      - eval_time: 65m
        alertname: SymintModelDown
        exp_alerts:
          - exp_labels: {severity: warning, deployment: lstm-string-irpp}
            exp_annotations: {summary: lstm-string-irpp is not answering}

  - interval: 1m
    input_series:
      - {series: 'ray_symint_request_seconds_bucket{route="/v1/integrate", le="1.0"}', values: 0+98x60 5880+50x30}
      - {series: 'ray_symint_request_seconds_bucket{route="/v1/integrate", le="5.0"}', values: 0+100x91}
      - {series: 'ray_symint_request_seconds_bucket{route="/v1/integrate", le="+Inf"}', values: 0+100x91}
    alert_rule_test:
      - {eval_time: 59m, alertname: SymintLatencyHigh}
      - eval_time: 80m
        alertname: SymintLatencyHigh
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: More than a tenth of integrals take over a second}

  - interval: 1m
    input_series:
      - {series: 'ray_symint_requests_total{route="/v1/integrate", code="200"}', values: 0+1000x90}
      - {series: 'ray_symint_requests_total{route="/v1/integrate", code="429"}', values: 0+1x60 60+100x30}
    alert_rule_test:
      - {eval_time: 59m, alertname: SymintRefusingRequests}
      - eval_time: 75m
        alertname: SymintRefusingRequests
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "Queues are full, and over 1% of requests get a 429"}

  - interval: 1m
    input_series:
      - {series: 'up{job="symint"}', values: 1+0x60 0+0x30}
    alert_rule_test:
      - {eval_time: 59m, alertname: SymintUnreachable}
      - eval_time: 65m
        alertname: SymintUnreachable
        exp_alerts:
          - exp_labels: {severity: critical, job: symint}
            exp_annotations: {summary: Prometheus cannot scrape the service}

  - interval: 1m
    input_series:
      - {series: 'up{job="symint"}', values: 1+0x60 stale}
    alert_rule_test:
      - {eval_time: 59m, alertname: SymintUnreachable}
      - eval_time: 65m
        alertname: SymintUnreachable
        exp_alerts:
          - exp_labels: {severity: critical, job: symint}
            exp_annotations: {summary: Prometheus cannot scrape the service}
