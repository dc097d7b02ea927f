description: A limit that leaves out only a sliver of the circle is not jumped, however fast the arm.
params: {gap: "uniform(0.01, 0.3)", spin: "uniform(10, 120)*(2*randint(0, 1) - 1)", stop: pi - gap}
world: {frames: 90, gravity: [0, 0]}
bodies:
  - {name: arm, type: dynamic, angular_velocity: spin, fixtures: [{shape: box, size: [2, 0.1]}]}
joints:
  - {name: hinge, type: revolute, body_b: arm, limit: [-stop, stop]}
expect:
  - {from: 0, that: abs(arm.angle) < stop + 0.005}
  - {that: abs(arm.angle - stop*spin/abs(spin)) < 0.005 and abs(arm.omega) < 0.01}
