description: On any axis, a motor lifts a load to its limit, a weak one lets it down, and a spring sags by g / omega^2.
params:
  a: uniform(0.3, pi - 0.3)
  m: 10**uniform(-4, 3)
  slope: 10*sin(a)
  top: uniform(0.2, 2)
  hertz: uniform(1, 4)
world: {frames: 300, allow_sleep: false}
defaults:
  body: {type: dynamic, mass_data: {mass: m, center: [0.3, -0.2], inertia: m/6}}
  joint: {type: prismatic, axis: [cos(a), sin(a)]}
bodies: [{name: lifted}, {name: lowered}, {name: sprung}]
joints:
  - {name: ram, body_b: lifted, motor: {speed: 1, max_force: m*(slope + 2)}, limit: [-1, top]}
  - {name: brake, body_b: lowered, motor: {speed: 0, max_force: m*(slope - 1)}, limit: [-top, 1]}
  - {name: coil, body_b: sprung, spring: {hertz: hertz, damping_ratio: 0.8, target: 0.5}}
expect:
  - {until: 20, that: abs(ram.speed - 2*t) < 0.01 and abs(brake.speed + t) < 0.01}
  - {from: 0, that: ram.position < top + 0.003 and brake.position > -top - 0.003}
  - {that: abs(ram.position - top) < 0.003 and abs(brake.position + top) < 0.003}
  - {that: abs(coil.position - 0.5 + slope/(2*pi*hertz)**2) < 0.001}
  - {that: abs(brake.force/m - 10) < 0.05 and abs(coil.force/m - 10) < 0.05}
