name: ours
games: 2
scenarios:
  - {name: alone, preset: introductory, players: 2}
