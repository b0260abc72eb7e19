players:
  - {role: medic, hand: [paris]}
  - {role: scientist, city: lima}
cubes:
  paris: {blue: 3}
