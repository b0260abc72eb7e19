# Trains two players for the Lab challenge. default.yaml explains the keys.
preset: lab
options:
  players: 2
  reward: survival
