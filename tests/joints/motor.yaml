description: A motor joint between two free bodies reaches its offsets, and neither turns nor moves the pair as a whole.
params:
  ratio: 10**uniform(-0.7, 0.7)
  x: uniform(-2, 2)
  y: uniform(-2, 2)
  turn: uniform(-5, 5)
world: {frames: 420, gravity: [0, 0]}
defaults: {body: {type: dynamic}}
bodies:
  - {name: a, angle: "uniform(-3, 3)", mass_data: {mass: 1, center: [0.2, 0], inertia: 1}}
  - {name: b, position: [1, 0], mass_data: {mass: ratio, center: [0, 0.1], inertia: ratio}}
joints:
  - {name: servo, type: motor, body_a: a, body_b: b, linear_offset: [x, y], angular_offset: turn,
     max_force: 200, max_torque: 200, correction_factor: 0.03}
expect:
  - {from: 0, that: "hypot(world.px, world.py) < 0.001 and abs(world.angular_momentum) < 0.01"}
  - {from: 0, that: servo.force < 200.1 and servo.torque < 200.1}
  - that: hypot(local_x("a", b.x, b.y) - x, local_y("a", b.x, b.y) - y) < 0.02
  - {that: abs(b.angle - a.angle - turn) < 0.02}
