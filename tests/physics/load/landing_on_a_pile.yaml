description: A slab 5 to 100 times as heavy as a box lands on a pile with no restitution, and stays there.
params:
  rows: randint(2, 8)
  ratio: 5*20**uniform(0, 1)
  drop: uniform(0.5, 3)
  top: rows + 0.5
world: {duration: 2.5}
defaults: {fixture: {shape: box, size: [1, 1], friction: 0.6}}
bodies:
  - {name: floor, fixtures: [{size: [60, 2], center: [0, -1]}]}
  - {repeat: {row: rows, i: 2*rows - row}, type: dynamic, position: [i - rows + (row + 1)/2, row + 0.5], fixtures: [{}]}
  - {name: slab, type: dynamic, position: [0, top + drop], fixtures: [{size: [2, 1], density: ratio/2}]}
expect:
  - {from: 0, that: slab.vy < 0.12*sqrt(2*10*drop) and slab.y > top - 0.06*drop - 0.04}
  - {from: 50, that: slab.y < top + 0.01}
  - {that: abs(slab.y - top) < 0.05 and slab.speed < 0.05}
