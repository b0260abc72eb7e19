# Trains one network to play both the solo player and the CDC. default.yaml explains the keys.
preset: solo
options:
  reward: survival
