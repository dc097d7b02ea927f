description: A rod pushes and pulls, and carries m v^2 / r when its bob goes round.
params: {m: "10**uniform(-3, 3)", r: "uniform(0.3, 5)", spin: "uniform(0.5, 2)"}
world: {frames: 60, allow_sleep: false}
defaults: {body: {type: dynamic, mass_data: {mass: m, inertia: m}}, joint: {type: distance}}
bodies:
  - {name: orbiting, position: [r, 0], linear_velocity: [0, spin*r], gravity_scale: 0}
  - {name: propped, position: [0, r]}
  - {name: misplaced, position: [0, -r - 0.2]}
joints:
  - {name: tie, body_b: orbiting}
  - {name: prop, body_b: propped}
  - {name: short, body_b: misplaced, length: r}
expect:
  - {from: 0, that: abs(tie.position - r) < 0.002 and abs(prop.position - r) < 0.001}
  - {from: 3, that: abs(tie.force*r/(m*orbiting.speed**2) - 1) < 0.01}
  - {that: abs(orbiting.speed/(spin*r) - 1) < 0.04 and abs(prop.force/m - 10) < 0.01}
  - {from: 20, that: abs(misplaced.y + r) < 0.002 and misplaced.speed < 0.01}
