description: A motor of no speed holds an arm that weighs less than its torque, and lets a heavier one down.
params: {m: "10**uniform(-2, 2)", r: "uniform(0.2, 2)", inertia: "m*r**2*uniform(0.05, 1)"}
world: {frames: 60, allow_sleep: false}
defaults: {body: {type: dynamic, mass_data: {mass: m, center: [r, 0], inertia: inertia}}}
bodies: [{name: held}, {name: slipping}]
joints:
  - {name: tight, type: revolute, body_b: held, motor: {speed: 0, max_torque: 10.5*m*r}}
  - {name: loose, type: revolute, body_b: slipping, motor: {speed: 0, max_torque: 9*m*r}}
expect:
  - {that: abs(held.angle) < 0.002 and abs(tight.torque/(10*m*r) - 1) < 0.002}
  - {that: abs(tight.force/(10*m) - 1) < 0.002}
  - {at: 6, that: abs(slipping.omega*(inertia + m*r**2)/(m*r*t) + 1) < 0.02}
