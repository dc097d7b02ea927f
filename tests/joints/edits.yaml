description: A joint follows new motors, limits and springs, and forgets those that are taken away.
params: {pace: "uniform(1, 3)", stop: "uniform(0.2, 0.8)"}
world: {frames: 420, gravity: [0, 0]}
defaults: {body: {type: dynamic, mass_data: {mass: 1, inertia: 1}}}
bodies: [{name: wheel}, {name: bob, position: [2, 0]}]
joints:
  - {name: hinge, type: revolute, body_b: wheel}
  - {name: rod, type: distance, body_b: bob}
events:
  - {at: 60, do: [{set_joint: {joint: hinge, motor: {speed: pace, max_torque: 100}, limit: [-1, stop]}}]}
  - {at: 120, do: [{set_joint: {joint: hinge, limit: false}}, {set_joint: {joint: rod, length: 2 + stop}}]}
  - {at: 150, do: [{set_joint: {joint: hinge, motor: {speed: -pace}}}]}
  - {at: 180, do: [{set_joint: {joint: hinge, motor: false}}]}
  - {at: 240, do: [{set_joint: {joint: hinge, spring: {hertz: 2, damping_ratio: 1, target: 7}}}]}
expect:
  - {at: 60, that: not wheel.awake}
  - {at: 120, that: abs(wheel.angle - stop) < 0.003}
  - {at: 150, that: abs(wheel.omega - pace) < 0.001}
  - {from: 160, until: 240, that: abs(wheel.omega + pace) < 0.001}
  - {that: abs(wheel.angle - 7) < 0.005 and abs(bob.x - 2 - stop) < 0.003 and bob.speed < 0.01}
