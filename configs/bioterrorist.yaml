# Trains the Bio-Terrorist against two frozen heuristic players. default.yaml explains the keys.
preset: bioterrorist
options:
  players: 3 # He counts as one.
  reward: survival

side: bioterrorist
opponent: heuristic

imitation:
  minutes: 2
  validations: 2
  round_samples: 8192
  games: 64

ppo:
  minutes: 2
  validations: 2
  games: 128
  steps: 64
  batch_size: 512

evaluation:
  validation_games: 250
