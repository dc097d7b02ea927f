description: A ball up to 1,000 times as heavy as a link swings on a chain that hardly stretches and gains no energy.
params:
  n: randint(5, 40)
  link: uniform(0.2, 1)
  ratio: 10**uniform(1, 3)
  a: uniform(-1, 0)
  rods: randint(0, 1)
  reach: n*link
world: {frames: 400, allow_sleep: false}
defaults: {body: {type: dynamic, angle: a}}
bodies:
  - {name: link0, type: static}
  - repeat: {i: n}
    name: "link{i + 1}"
    position: [(i + 1)*link*cos(a), (i + 1)*link*sin(a)]
    mass_data: {mass: ratio if i == n - 1 else 1, center: [0 if rods or i == n - 1 else -link/2, 0], inertia: link**2/12}
joints:
  - {repeat: {i: n}, if: rods, type: distance, body_a: "link{i}", body_b: "link{i + 1}"}
  - {repeat: {i: n}, if: not rods, type: revolute, body_a: "link{i}", body_b: "link{i + 1}", local_anchor_a: [0, 0], local_anchor_b: [-link, 0]}
probes:
  - {name: start, value: world.potential if frame == 0 else start}
  - {name: furthest, value: "min(furthest, link{n}.x)"}
expect:
  - {from: 0, that: "hypot(link{n}.x, link{n}.y) < 1.002*reach"}
  - {from: 0, that: world.kinetic + world.potential - start < 0.02*10*reach*(ratio + n/2)}
  - {that: furthest < -0.7*reach*cos(a)}
