# The settings that made `pretrained`'s network for the cooperative game. default.yaml explains the keys.
preset: introductory
options:
  reward: shaped
  mix:
    - {players: 2, weight: 3}
    - {players: 3, weight: 2}
    - {players: 4, weight: 3}
    - {players: 2, epidemics: 5}
    - {players: 3, epidemics: 5}
    - {players: 4, epidemics: 5, weight: 2}

optimiser: adam
network: {architecture: 1, city: 32, trunk: 128, action: 64}

imitation:
  samples: 2_000_000
  minutes: null
  validations: 2
  learning_rate: 0.003
  batch_size: 256
  key_windows: 0.0
  games: 64
  memory: 300_000

ppo:
  samples: 4_000_000
  minutes: null
  validations: 2
  learning_rate: 0.0003
  batch_size: 1024
  value_weight: 1.0
  key_windows: 0.0
  games: 256
  steps: 128
  gae_lambda: 0.98
  entropy_weight: 0.0
  keep_share: 1.0

evaluation:
  validation_games: 1000
