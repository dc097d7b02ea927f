description: A cloth of springs, however stiff, with a heavy corner, gains no energy.
params: {n: "randint(3, 10)", hertz: "10**uniform(0.7, 3)", damping: "uniform(0, 1)*randint(0, 1)", load: "10**uniform(0, 2)"}
world: {frames: 400, allow_sleep: false}
defaults: {joint: {type: distance, spring: {hertz: hertz, damping_ratio: damping}}}
bodies:
  - {repeat: {x: n}, name: "knot{x}_0", position: [x, 0]}
  - {repeat: {x: n, y: n}, name: "knot{x}_{y + 1}", type: dynamic, position: [x, -y - 1], linear_velocity: [0.2, 0],
     mass_data: {mass: load if x + y == 2*n - 2 else 1}}
joints:
  - {repeat: {x: n, y: n}, body_a: "knot{x}_{y}", body_b: "knot{x}_{y + 1}"}
  - {repeat: {x: n - 1, y: n}, body_a: "knot{x}_{y + 1}", body_b: "knot{x + 1}_{y + 1}"}
probes: [{name: start, value: world.kinetic + world.potential if frame == 0 else start}]
expect:
  - {from: 0, that: world.kinetic + world.potential < start + 0.02*(n**2 + load)}
