# A suite of the set-ups that `pretrained`'s players were trained on.
games: 1000
scenarios:
  - {name: "2 players, 4 Epidemics", preset: introductory, players: 2}
  - {name: "3 players, 4 Epidemics", preset: introductory, players: 3}
  - {name: "4 players, 4 Epidemics", preset: introductory, players: 4}
  - {name: "2 players, 5 Epidemics", preset: standard, players: 2}
  - {name: "3 players, 5 Epidemics", preset: standard, players: 3}
  - {name: "4 players, 5 Epidemics", preset: standard, players: 4}
