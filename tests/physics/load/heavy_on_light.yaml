description: A slab up to 100 times as heavy as the box or ball under it neither sinks into it nor squeezes it out.
params: {ratio: "uniform(20, 100)", size: "uniform(0.5, 2)", drop: "uniform(0, 0.3)", balls: "randint(0, 1)"}
world: {frames: 420, allow_sleep: false}
defaults: {fixture: {friction: 0.6}}
bodies:
  - {name: slab, type: dynamic, position: [0, 1.5*size + drop], mass_data: {mass: ratio}, fixtures: [{shape: box, size: [5*size, size]}]}
  - repeat: {i: 2}
    name: "prop{i}"
    type: dynamic
    position: [size*(3*i - 1.5), size/2]
    mass_data: {mass: 1}
    fixtures: [{if: balls, shape: circle, radius: size/2}, {if: not balls, shape: box, size: [size, size]}]
  - {name: ground, fixtures: [{shape: box, size: [200, 2], center: [0, -1]}]}
expect:
  - {from: 0, that: slab.y > 1.5*size - 0.15}
  - {from: 300, that: abs(slab.y - 1.5*size) < 0.04 and slab.speed < 0.05}
  - {repeat: {i: 2}, that: "abs(prop{i}.x - size*(3*i - 1.5)) < 0.1"}
