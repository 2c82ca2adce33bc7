rule_files: [alerts.yaml]
tests:
  - interval: 1m
    input_series:
      - {series: 'remit_ready{instance="a"}', values: "1x4 0x10"}
      - {series: 'remit_ready{instance="b"}', values: "1x9 0x5"}
      - {series: remit_revocation_backlog_seconds, values: "0+60x14"}
    promql_expr_test:
      - expr: sum by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 8m
        exp_samples: [{labels: '{alertname="RemitRevocationLag"}', value: 1}]
      - expr: sum by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 13m
        exp_samples: [{labels: '{alertname="RemitRevocationLag"}', value: 1}, {labels: '{alertname="RemitDown"}', value: 1}]
