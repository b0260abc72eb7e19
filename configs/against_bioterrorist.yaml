# Trains two players against a frozen heuristic Bio-Terrorist. default.yaml explains the keys.
preset: bioterrorist
options:
  players: 3 # He counts as one.
  reward: survival

side: players
opponent: heuristic

imitation:
  minutes: 4
  validations: 3

ppo:
  minutes: 5
  validations: 3
