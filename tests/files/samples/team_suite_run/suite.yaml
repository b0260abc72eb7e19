name: teams
games: 1
seed: 1
scenarios:
  - team
