# The settings that made `pretrained`'s Bio-Terrorist. default.yaml explains the keys.
preset: bioterrorist
options:
  reward: shaped
  mix: # He counts among the players.
    - {players: 3}
    - {players: 4}

side: bioterrorist
opponent: heuristic

optimiser: adam
network: {architecture: 1, city: 32, trunk: 128, action: 64}

imitation:
  samples: 250_000
  minutes: null
  learning_rate: 0.003
  batch_size: 256
  key_windows: 0.0
  games: 64
  round_samples: 24_576
  memory: 300_000

ppo:
  samples: 1_500_000
  minutes: null
  validations: 2
  learning_rate: 0.0006
  batch_size: 512
  value_weight: 1.0
  key_windows: 0.0
  games: 512
  gae_lambda: 0.98
  entropy_weight: 0.0
  keep_share: 1.0

evaluation:
  validation_games: 1000
