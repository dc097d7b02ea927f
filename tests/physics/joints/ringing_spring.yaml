description: An undamped spring of up to 5 Hz, between bodies of any mass, still has its energy after ten seconds.
params: {hertz: "uniform(0.5, 5)", m: "10**uniform(-6, 3)", ratio: "10**uniform(0, 3)"}
world: {frames: 600, gravity: [0, 0]}
bodies:
  - {name: a, type: dynamic, mass_data: {mass: m}}
  - {name: b, type: dynamic, position: [1.2, 0], mass_data: {mass: ratio*m}}
joints:
  - {name: coil, type: distance, body_a: a, body_b: b, length: 1, spring: {hertz: hertz}}
expect:
  - {from: 0, that: "abs(hypot(coil.position - 1, coil.speed/(2*pi*hertz))/0.2 - 1) < 0.04"}
