description: Two sliders on any axes, geared together, move as one mass under the sum of their weights.
params:
  a: uniform(-pi, pi)
  b: uniform(-pi, pi)
  ratio: uniform(0.4, 3)*(2*randint(0, 1) - 1)
  m: uniform(0.2, 5)
  gain: 10*(m*sin(b)/ratio - sin(a))/(1 + m/ratio**2)
world: {frames: 90, allow_sleep: false}
defaults: {body: {type: dynamic}}
bodies:
  - {name: frame_a, type: static, position: [1, 2], angle: "uniform(-3, 3)"}
  - {name: rack_a, angle: "uniform(-3, 3)", mass_data: {mass: 1, center: [0.2, 0.1], inertia: 0.2}}
  - {name: rack_b, position: [5, 1], mass_data: {mass: m, inertia: m/5}}
joints:
  - {name: rail_a, type: prismatic, body_a: frame_a, body_b: rack_a, axis: [cos(a), sin(a)]}
  - {name: rail_b, type: prismatic, body_b: rack_b, axis: [cos(b), sin(b)], anchor: [5.3, 0.8]}
  - {type: gear, joint_a: rail_a, joint_b: rail_b, ratio: ratio}
expect:
  - {from: 10, that: abs(rail_a.speed - gain*t) < 0.02}
  - {from: 0, that: abs(rail_a.position + ratio*rail_b.position) < 0.003}
