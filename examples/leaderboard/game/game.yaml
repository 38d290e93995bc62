package: game

keys:
  PlayerID: uint32

collections:
  # Scores holds every player's points.
  Scores:
    kind: ranking
    version: 1
    key: PlayerID
    capacity: 1_000_000
    keep: 100
