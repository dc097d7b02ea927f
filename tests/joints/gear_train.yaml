description: A torque on one of two geared wheels meets the inertia of both, and the ratio holds for hundreds of turns.
params:
  ratio: uniform(0.3, 4)*(2*randint(0, 1) - 1)
  inertia: uniform(0.1, 2)
  gain: 30/(1 + inertia/ratio**2)
world: {frames: 900, gravity: [0, 0]}
defaults: {body: {type: dynamic}}
bodies:
  - {name: a, mass_data: {mass: 1, inertia: 1}}
  - {name: b, position: [2, 0], mass_data: {mass: 1, inertia: inertia}}
joints:
  - {name: first_axle, type: revolute, body_b: a, motor: {speed: 1000, max_torque: 30}}
  - {name: second_axle, type: revolute, body_b: b}
  - {name: mesh, type: gear, joint_a: first_axle, joint_b: second_axle, ratio: ratio}
expect:
  - {from: 5, that: abs(a.omega/(gain*t) - 1) < 0.002}
  - {from: 0, that: abs(a.angle + ratio*b.angle) < 0.005 and abs(mesh.position) < 0.005}
  - {that: abs(mesh.torque*abs(ratio)/(inertia*gain) - 1) < 0.02}
