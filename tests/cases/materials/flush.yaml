# Blocks of jelly lie flush against walls, with no load, so they stay still: in a tank, over a ledge, and side by side in a tilted
# corner. One more creeps toward a floor that it already touches, and so turns back at once.
params: {s: 0.05, tilt: 0.4, v: 0.01}
world: {gravity: [0, 0], duration: 0.5}
bodies:
  - {name: tank, fixtures: [{shape: chain, vertices: [[0, 1], [0, 0], [0.4, 0], [0.4, 1]]}]}
  - {name: ledge, fixtures: [{shape: box, size: [1.3, 1], center: [1.65, -0.5]}]}
  - {name: corner, position: [3, 0], angle: tilt, fixtures: [{shape: chain, vertices: [[0, 1], [0, 0], [1, 0]]}]}
particles:
  spacing: s
  groups:
    - &block {name: held, material: jelly, shape: box, size: [0.4, 0.2], center: [0.2, 0.1]}
    - {<<: *block, name: over, position: [2, 0]}
    - {<<: *block, name: inner, position: [3, 0], angle: tilt}
    - {<<: *block, name: outer, position: [3, 0], angle: tilt, center: [0.6, 0.1]}
    - {<<: *block, name: creeping, position: [1.2, 0], velocity: [0, -v]}
probes:
  - name: kick
    value: max(hypot(held.vx, held.vy), hypot(over.vx, over.vy), hypot(inner.vx, inner.vy), hypot(outer.vx, outer.vy))
  - {name: rebound, value: creeping.vy/v}
expect:
  - {from: 0, that: kick < 1e-4}
  - {that: 0.5 < rebound < 1}
