# The third turn of `pretrained`'s league: the players train against the second turn's Bio-Terrorist.
# default.yaml explains the keys.
preset: bioterrorist
options:
  reward: privileged
  mix: # He counts among the players.
    - {name: 3 players against him, weight: 4}
    - {name: 2 players against him, players: 3}

side: players
opponent: heuristic
start_from: runs/pretrained_against_bioterrorist

imitation:
  samples: 0

ppo:
  samples: 11_000_000
  minutes: null
  validations: 1
  steps: 48
  gae_lambda: 0.9
  batch_size: 3072
  learning_rate: 1.1e-3
  entropy_weight: 0.003
  log_barrier_weight: 0.001
  pool: [heuristic, runs/pretrained_bioterrorist_2]

evaluation:
  validation_games: 600
  games: 600
