# Trains the players of the dice game. default.yaml explains the keys.
preset: introductory
options:
  game: dice
  players: 2
  reward: shaped
