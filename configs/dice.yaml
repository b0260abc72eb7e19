# Trains the four players of the introductory dice game. default.yaml explains the keys.
preset: introductory
options:
  game: dice
  reward: survival

imitation:
  minutes: 3.25
  validations: 3
  round_samples: 32_768

ppo: # It gains more here than on the board, so it has more of the time.
  minutes: 4
  validations: 4
  steps: 64
