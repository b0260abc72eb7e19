# Trains the four players of the introductory dice game. default.yaml explains the keys.
preset: introductory
options:
  game: dice
  reward: survival

imitation:
  minutes: 3.25
  validations: 3
  round_samples: 32_768
  games: 64

ppo:
  minutes: 5.5
