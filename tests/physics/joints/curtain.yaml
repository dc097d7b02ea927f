description: Among many hundreds of bodies, which threads share out, loaded chains stay whole and gain no energy.
params: {chains: "randint(15, 25)", n: "randint(25, 40)", load: "uniform(5, 30)", a: "uniform(0.3, 1)"}
world: {frames: 240, allow_sleep: false}
bodies:
  - {repeat: {k: chains}, name: "link{k}_0", position: [k/2, 0]}
  - {repeat: {k: chains, i: n}, name: "link{k}_{i + 1}", type: dynamic, angle: a, position: [k/2 + (i + 1)*sin(a), -(i + 1)*cos(a)],
     mass_data: {mass: load if i == n - 1 else 1, center: [0, 0.5], inertia: 0.1}}
joints:
  - {repeat: {k: chains, i: n}, type: revolute, body_a: "link{k}_{i}", body_b: "link{k}_{i + 1}", local_anchor_a: [0, 0], local_anchor_b: [0, 1]}
probes: [{name: start, value: world.potential if frame == 0 else start}]
expect:
  - {repeat: {k: chains}, from: 0, that: "hypot(link{k}_{n}.x - k/2, link{k}_{n}.y) < 1.02*n"}
  - {from: 0, that: world.kinetic + world.potential < 0.995*start}
