# The third stage of `pretrained`'s network for the Lab challenge. default.yaml explains the keys.
preset: lab
options:
  reward: privileged
  mix:
    - {name: 4 players, weight: 6}
    - {name: 3 players, players: 3, weight: 0.5}
    - {name: 2 players, players: 2, weight: 0.5}

start_from: runs/pretrained_lab_2

imitation:
  samples: 0

ppo:
  samples: 32_000_000
  minutes: null
  validations: 2
  steps: 40
  gae_lambda: 0.9
  batch_size: 2560
  learning_rate: 1.1e-3
  entropy_weight: 0.004
  log_barrier_weight: 0.001

evaluation:
  validation_games: 600
  games: 1000
