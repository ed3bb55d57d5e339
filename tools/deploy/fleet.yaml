apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: tickmarch
spec:
  replicas: 2
  scheduling: Packed
  template:
    spec:
      ports:
        - name: default
          portPolicy: Dynamic
          containerPort: 24680
          protocol: UDP
      health:
        initialDelaySeconds: 30
        periodSeconds: 5
        failureThreshold: 3
      lists:
        players:
          capacity: 16
      template:
        metadata:
          annotations:
            prometheus.io/scrape: "true"
            prometheus.io/port: "24681"
        spec:
          containers:
            - name: tickmarch
              image: tickmarch:0.1.0  # put your registry's name here
              env:
                - {name: TICKMARCH_MODE, value: skirmish}
                - {name: TICKMARCH_HTTP, value: "0.0.0.0:24681"}
                - {name: TICKMARCH_LOG_FORMAT, value: json}
                - {name: TICKMARCH_THREADS, value: "1"}
              resources:
                requests: {cpu: 250m, memory: 256Mi}
                limits: {memory: 1Gi}
              securityContext:
                runAsNonRoot: true
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities: {drop: [ALL]}
                seccompProfile: {type: RuntimeDefault}
              volumeMounts:
                - {name: state, mountPath: /var/lib/tickmarch}
          volumes:
            # Replays go with the pod. To keep them, mount a shared volume here instead.
            - name: state
              emptyDir: {}
