# `pretrained`'s network for the dice game. default.yaml explains the keys.
preset: introductory
options:
  game: dice
  reward: survival
  mix: # An entry has 4 players unless it says otherwise.
    - {name: introductory, weight: 4}
    - {name: 2 players, players: 2}
    - {name: 3 players, players: 3, weight: 0.5}
    - {name: standard, preset: standard}
    - {name: heroic, preset: heroic, weight: 0.5}
    - {name: mutation, preset: mutation}
    - {name: hot_zones, preset: hot_zones}

network: {architecture: 2, city: 32, trunk: 192, action: 64}

imitation:
  samples: 700_000
  minutes: null
  validations: 1
  memory: 400_000

ppo:
  samples: 18_000_000
  minutes: null
  validations: 4
  batch_size: 3072
  learning_rate: 1e-3

evaluation:
  validation_games: 1500
  games: 3000
