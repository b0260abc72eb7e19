# League self-play: the players and the Bio-Terrorist imitate the heuristic, and then train in turn
# against it and each other's frozen earlier generations. default.yaml explains the keys.
preset: bioterrorist # Or team.
options:
  players: 3 # He counts as one.
  reward: shaped

opponent: heuristic # It is in every pool, and every generation is validated against it.

league:
  generations: 3
  pool_size: 3

imitation: # For each side's generation 0.
  samples: 200_000
  minutes: null
  validations: 1
  round_samples: 24_576

ppo: # For each side's every later generation.
  samples: 650_000
  minutes: null
  validations: 1
  games: 512
  steps: 64
  batch_size: 512
  learning_rate: 6e-4

evaluation:
  validation_games: 500
