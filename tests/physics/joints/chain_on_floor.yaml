description: A long chain or a welded frame that is dropped on the floor settles on it and sleeps.
params: {n: "randint(8, 40)", a: "uniform(0, 1)", welded: "randint(0, 1)", load: "10**uniform(0, 1.5)"}
world: {frames: 720}
defaults: {fixture: {friction: 0.6, group: -1}}
bodies:
  - {name: floor, fixtures: [{shape: box, size: [200, 1], center: [0, -0.5], group: 0}]}
  - {repeat: {i: n}, name: "link{i}", type: dynamic, position: [0.5*i*cos(a), 1 + 0.5*i*sin(a)], angle: a,
     mass_data: {mass: load if i == n - 1 else 1}, fixtures: [{shape: box, size: [0.5, 0.1]}]}
joints:
  - {repeat: {i: n - 1}, if: welded, type: weld, body_a: "link{i}", body_b: "link{i + 1}", local_anchor_a: [0.25, 0], local_anchor_b: [-0.25, 0]}
  - {repeat: {i: n - 1}, if: not welded, type: revolute, body_a: "link{i}", body_b: "link{i + 1}", local_anchor_a: [0.25, 0], local_anchor_b: [-0.25, 0]}
probes: [{name: start, value: world.potential if frame == 0 else start}]
expect:
  - {from: 0, that: world.kinetic + world.potential < 1.01*start}
  - {each: "link*", from: 0, that: each.y > -0.1}
  - {each: "link*", that: 0.04 < each.y < 0.3 and not each.awake}
