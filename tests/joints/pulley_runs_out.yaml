description: Whichever side reaches its wheel, and however fast, the cord holds and no energy appears.
params:
  ratio: uniform(0.5, 2)
  other: ratio*uniform(1.5, 6)**(2*randint(0, 1) - 1)
  drop: uniform(0.5, 4)
  aside: uniform(0, 0.3)
  total: hypot(aside, drop) + ratio*drop
world: {frames: 420}
defaults: {body: {type: dynamic}}
bodies:
  - {name: a, position: [aside, -drop], mass_data: {mass: 1}}
  - {name: b, position: [3, -drop], mass_data: {mass: other}}
joints:
  - {type: pulley, body_a: a, body_b: b, ground_a: [0, 0], ground_b: [3, 0], ratio: ratio}
expect:
  - {from: 0, that: "hypot(a.x, a.y) + ratio*hypot(b.x - 3, b.y) < total + 0.1"}
  - {from: 0, that: world.kinetic + world.potential < (1 + other)*(0.4 - 10*drop)}
