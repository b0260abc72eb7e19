# The run that made `pretrained`'s Bio-Terrorist. default.yaml explains the keys.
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
  key_windows: 0
  samples: 250_000
  minutes: null
  validations: 1
  round_samples: 24_576

ppo:
  key_windows: 0
  keep_share: 1
  samples: 1_500_000
  minutes: null
  validations: 2
  games: 512
  steps: 64
  batch_size: 512
  learning_rate: 6e-4

evaluation:
  validation_games: 1000
