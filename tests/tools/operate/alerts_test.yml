# For `promtool test rules`. Each alert fires for the server "bad", and not for "good".
rule_files: [../../../tools/deploy/alerts.yml]
tests:
  - interval: 1m
    input_series:
      - {series: 'up{job="tickmarch", instance="bad"}', values: 0x20}
      - {series: 'up{job="tickmarch", instance="good"}', values: 1x20}
      - {series: 'tickmarch_healthy{instance="bad"}', values: 0x20}
      - {series: 'tickmarch_healthy{instance="good"}', values: 1x20}
      - {series: 'tickmarch_overloaded{instance="bad"}', values: 1x20}
      - {series: 'tickmarch_overloaded{instance="good"}', values: 0x20}
      - {series: 'tickmarch_ticks_late_total{instance="bad"}', values: 0+13x20}
      - {series: 'tickmarch_ticks_late_total{instance="good"}', values: 0+11x20}
      - {series: 'tickmarch_tick_duration_seconds_count{instance="bad"}', values: 0+1200x20}
      - {series: 'tickmarch_tick_duration_seconds_count{instance="good"}', values: 0+1200x20}
      - {series: 'tickmarch_path_wait_p99_ticks{instance="bad"}', values: 41x20}
      - {series: 'tickmarch_path_wait_p99_ticks{instance="good"}', values: 40x20}
      - {series: 'tickmarch_loss_ratio{instance="bad"}', values: 0.2x20}
      - {series: 'tickmarch_loss_ratio{instance="good"}', values: 0.2x20}
      - {series: 'tickmarch_players{instance="bad"}', values: 2x20}
      - {series: 'tickmarch_players{instance="good"}', values: 1x20}
      - {series: 'tickmarch_matches_failed_total{instance="bad"}', values: 0x10 1x10}
      - {series: 'tickmarch_matches_failed_total{instance="good"}', values: 0 1x20}
      - {series: 'tickmarch_replay_faults_total{instance="bad"}', values: 0x10 1x10}
      - {series: 'tickmarch_replay_faults_total{instance="good"}', values: 0 1x20}
    alert_rule_test:
      - alertname: TickmarchDown
        eval_time: 15m
        exp_alerts:
          - exp_labels: {job: tickmarch, instance: bad, severity: critical}
            exp_annotations: {summary: bad does not answer.}
      - alertname: TickmarchHung
        eval_time: 15m
        exp_alerts:
          - exp_labels: {instance: bad, severity: critical}
            exp_annotations: {summary: The tick loop of bad has stopped.}
      - alertname: TickmarchOverloaded
        eval_time: 15m
        exp_alerts:
          - exp_labels: {instance: bad, severity: critical}
            exp_annotations: {summary: Matches on bad run slow.}
      - alertname: TickmarchTicksLate
        eval_time: 15m
        exp_alerts:
          - exp_labels: {instance: bad, severity: warning}
            exp_annotations: {summary: Over 1% of ticks on bad are late.}
      - alertname: TickmarchPathsWait
        eval_time: 15m
        exp_alerts:
          - exp_labels: {instance: bad, severity: warning}
            exp_annotations: {summary: Units on bad wait long for routes.}
      - alertname: TickmarchPacketLoss
        eval_time: 15m
        exp_alerts:
          - exp_labels: {instance: bad, severity: warning}
            exp_annotations: {summary: Clients of bad lose over 10% of datagrams.}
      - alertname: TickmarchMatchFailed
        eval_time: 15m
        exp_alerts:
          - exp_labels: {instance: bad, severity: warning}
            exp_annotations: {summary: A match on bad failed; the log says why.}
      - alertname: TickmarchReplayFault
        eval_time: 15m
        exp_alerts:
          - exp_labels: {instance: bad, severity: warning}
            exp_annotations: {summary: The disk of bad is full or slow.}
