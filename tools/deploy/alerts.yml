groups:
  - name: tickmarch
    rules:
      - alert: TickmarchDown
        expr: up{job="tickmarch"} == 0
        for: 1m
        labels: {severity: critical}
        annotations: {summary: "{{ $labels.instance }} does not answer."}
      - alert: TickmarchHung
        expr: tickmarch_healthy == 0
        labels: {severity: critical}
        annotations: {summary: "The tick loop of {{ $labels.instance }} has stopped."}
      - alert: TickmarchOverloaded
        expr: tickmarch_overloaded == 1
        for: 1m
        labels: {severity: critical}
        annotations: {summary: "Matches on {{ $labels.instance }} run slow."}
      - alert: TickmarchTicksLate
        expr: >-
          rate(tickmarch_ticks_late_total[5m])
          / rate(tickmarch_tick_duration_seconds_count[5m]) > 0.01
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "Over 1% of ticks on {{ $labels.instance }} are late."}
      - alert: TickmarchPathsWait
        expr: tickmarch_path_wait_p99_ticks > 40
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "Units on {{ $labels.instance }} wait long for routes."}
      - alert: TickmarchPacketLoss
        expr: tickmarch_loss_ratio > 0.1 and tickmarch_players > 1
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "Clients of {{ $labels.instance }} lose over 10% of datagrams."}
      - alert: TickmarchMatchFailed
        expr: increase(tickmarch_matches_failed_total[10m]) > 0
        labels: {severity: warning}
        annotations: {summary: "A match on {{ $labels.instance }} failed; the log says why."}
      - alert: TickmarchReplayFault
        expr: increase(tickmarch_replay_faults_total[10m]) > 0
        labels: {severity: warning}
        annotations: {summary: "The disk of {{ $labels.instance }} is full or slow."}
