# Trains a team of two against a frozen heuristic rival. default.yaml explains the keys.
preset: team
options:
  reward: survival

# Which team goes first is drawn by lot, so this team learns both orders.
side: team_0
opponent: heuristic

evaluation:
  validation_games: 250
