# kubectl create -f allocation.yaml -o yaml   prints the address and port for the players.
apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
spec:
  selectors:
    - matchLabels:
        agones.dev/fleet: tickmarch
  metadata:
    annotations:
      tickmarch/players: "2"
      tickmarch/map-size: "128"
      tickmarch/seed: "7"
