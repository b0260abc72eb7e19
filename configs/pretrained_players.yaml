# The run that made `pretrained`'s network for the cooperative game. default.yaml explains the keys.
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
  key_windows: 0
  samples: 2_000_000
  minutes: null
  validations: 2

ppo:
  key_windows: 0
  keep_share: 1
  samples: 4_000_000
  minutes: null
  validations: 2

evaluation:
  validation_games: 1000
