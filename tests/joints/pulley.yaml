description: An Atwood machine with a block and tackle has the acceleration and tension of the textbook.
params:
  m: 10**uniform(-2, 2)
  other: m*uniform(0.3, 3)
  ratio: uniform(0.5, 3)
  fall: 10*(m - other/ratio)/(m + other/ratio**2)
world: {frames: 60, allow_sleep: false}
defaults: {body: {type: dynamic}}
bodies:
  - {name: a, mass_data: {mass: m}}
  - {name: b, position: [3, 0], mass_data: {mass: other}}
joints:
  - {name: cord, type: pulley, body_a: a, body_b: b, ground_a: [0, 30], ground_b: [3, 30], ratio: ratio}
expect:
  - {from: 0, that: abs(a.vy + fall*t) < 0.01 and abs(a.y + ratio*b.y) < 0.003}
  - {from: 0, that: abs(cord.position - 30 + a.y) < 0.001 and abs(cord.speed + a.vy) < 0.001}
  - {that: abs(cord.force/(ratio*m*(10 - fall)) - 1) < 0.01}
