# League self-play: the players and the Bio-Terrorist imitate the heuristic, and then train in turn
# against it and each other's frozen earlier generations. default.yaml explains the keys.
preset: bioterrorist # Or team.
options:
  players: 3 # He counts as one.
  reward: shaped

opponent: heuristic # It is in every pool, and every generation is validated against it.

league:
  generations: 4

imitation: # For each side's generation 0.
  minutes: 3
  validations: 1

ppo: # For each side's every later generation.
  minutes: 1.5
  validations: 1
  steps: 64

evaluation:
  validation_games: 400
