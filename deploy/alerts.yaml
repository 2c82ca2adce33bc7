# Prometheus rules. Scrape each replica's /metrics as the job remit, with an observer's token.
groups:
  - name: remit
    rules:
      - alert: RemitDown
        expr: absent(remit_ready == 1)
        for: 1m
        labels: {severity: page}
        annotations: {summary: "No replica can serve checks, so every agent's calls fail. Look at the database and OpenFGA."}
      - alert: RemitChecksFailing
        expr: sum(rate(remit_check_seconds_count{outcome="error"}[5m])) / sum(rate(remit_check_seconds_count[5m])) > 0.01
        for: 5m
        labels: {severity: page}
        annotations: {summary: "More than 1% of checks end in 503. The log names the part that fails."}
      - alert: RemitRevocationLag
        expr: max(remit_revocation_backlog_seconds) > 120
        for: 2m
        labels: {severity: ticket}
        annotations: {summary: "Ended tasks still have tuples. Remit denies them, but other readers of OpenFGA see the tuples until they expire."}
      - alert: RemitEventsStuck
        expr: min(remit_unpublished_events) > 0
        for: 10m
        labels: {severity: ticket}
        annotations: {summary: "Events wait in SQL, so approval UIs on NATS hear nothing. The console still works."}
      - alert: RemitChannelStuck
        expr: max by (channel) (remit_channel_lag_seconds) > 120
        for: 2m
        labels: {severity: ticket}
        annotations: {summary: "A channel is not delivering, so people may not hear of requests. The log has the cause."}
      - alert: RemitModelFailing
        expr: sum(rate(remit_plan_seconds_count{outcome="error"}[10m])) / sum(rate(remit_plan_seconds_count[10m])) > 0.1
        for: 10m
        labels: {severity: ticket}
        annotations: {summary: "More than 10% of plans fail. Run remit doctor."}
      - alert: RemitTasksCancelled
        expr: sum(increase(remit_tasks_ended_total{status="cancelled"}[15m])) > 10
        labels: {severity: ticket}
        annotations: {summary: "Many autonomous tasks tried to act outside their plans: an injection, or plans that are too narrow."}
      - alert: RemitShadowMode
        expr: max(remit_shadow) == 1
        for: 7d
        labels: {severity: ticket}
        annotations: {summary: "Shadow mode has been on for a week, and plans are not enforced."}
