description: A chaotic pendulum of two to five bobs keeps its energy for ten seconds.
params: {n: "randint(2, 5)", arm: "uniform(0.7, 1.5)", a: "uniform(-0.3, 0.8)", rods: "randint(0, 1)"}
world: {frames: 600, allow_sleep: false}
bodies:
  - {name: bob0}
  - repeat: {i: n}
    name: "bob{i + 1}"
    type: dynamic
    position: [(i + 1)*arm*cos(a), (i + 1)*arm*sin(a)]
    mass_data: {mass: "uniform(0.7, 1.5)", inertia: 0.02}
joints:
  - {repeat: {i: n}, if: rods, type: distance, body_a: "bob{i}", body_b: "bob{i + 1}"}
  - {repeat: {i: n}, if: not rods, type: revolute, body_a: "bob{i}", body_b: "bob{i + 1}", anchor: [i*arm*cos(a), i*arm*sin(a)]}
probes: [{name: start, value: world.potential if frame == 0 else start}]
expect:
  - {from: 0, that: abs(world.kinetic + world.potential - start) < 0.03*10*arm*n*(n + 1)/2}
