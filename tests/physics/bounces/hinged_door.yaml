description: A door swung into an elastic stop comes back with most of its restitution's share of the spin.
params: {spin: "uniform(2, 8)", e: "uniform(0.4, 1)", place: "uniform(0.8, 1.9)"}
world: {duration: 1.2/spin + 0.1, gravity: [0, 0]}
defaults: {fixture: {friction: 0, restitution: e}}
bodies:
  - {name: stop, position: [place, 0.15], fixtures: [{shape: circle, radius: 0.1}]}
  - {name: door, type: dynamic, angle: -1, angular_velocity: spin, linear_velocity: [spin*sin(1), spin*cos(1)], fixtures: [{shape: box, size: [2, 0.1], center: [1, 0]}]}
joints: [{type: revolute, body_b: door}]
expect:
  - {that: abs(door.omega/spin + e) < 0.1}
