description: A house of thin cards stands by friction.
params:
  storeys: randint(2, 4)
  card: uniform(0.4, 2)
  lean: uniform(20deg, 27deg)
  thick: card*uniform(0.005, 0.02)
  rise: card*cos(lean) + thick*sin(lean)
  half: (card*sin(lean) + thick*cos(lean))/2
  bay: 4.2*half
world: {frames: 420}
defaults: {body: {type: dynamic}, fixture: {shape: box, friction: 0.7}}
bodies:
  - {name: table, type: static, fixtures: [{size: [40, 1], center: [0, -0.5]}]}
  - repeat: {row: storeys, k: storeys - row, side: 2}
    name: "card{row}_{k}_{side}"
    position: [bay*(k + row/2) + (2*side - 1)*half, row*(rise + thick) + rise/2]
    angle: (2*side - 1)*lean
    fixtures: [{size: [thick, card]}]
  - repeat: {row: storeys - 1}
    position: [bay*(storeys - 1)/2, (row + 1)*(rise + thick) - thick/2]
    fixtures: [{size: [bay*(storeys - row - 0.8), thick]}]
expect:
  - {that: "abs(card{storeys - 1}_0_0.y - (storeys - 1)*(rise + thick) - rise/2) < 0.05*card"}
  - {each: "card*", that: not each.awake}
