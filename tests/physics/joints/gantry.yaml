description: A small carriage on a far rail bears a load on a second slider, and they gain no energy as they run into their stops.
params: {r: "uniform(0.2, 0.3)", reach: "uniform(2, 2.6)", slope: "uniform(0.3, 0.5)"}
world: {frames: 300, allow_sleep: false}
defaults: {body: {type: dynamic}, joint: {type: prismatic, limit: [-1, 1]}}
bodies:
  - {name: carriage, position: [0, -3], fixtures: {shape: circle, radius: r}}
  - {name: load, position: [reach, -2.3], fixtures: {shape: box, size: [0.7, 0.6]}}
joints:
  - {body_a: carriage, body_b: load, anchor: [reach/2, -2.6], axis: [0.6, 0.8]}
  - {body_b: carriage, anchor: [1.2, 0], axis: [cos(slope), sin(slope)]}
probes: [{name: start, value: world.potential if frame == 0 else start}]
expect:
  - {from: 0, that: world.kinetic + world.potential < start + 0.1}
