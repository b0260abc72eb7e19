version: 1
name: sample
revision: 2
about: One scenario of each kind.
seed: 3
games: 2
scenarios:
  - {name: alone, preset: introductory, players: 2}
  - {name: strangers, preset: introductory, options: {players: 2}, partners: [heuristic]}
  - {name: hunted, preset: bioterrorist, players: 3, opponents: [random], compare_with: alone}
  - team
  - {name: with dice, game: dice, preset: introductory}
