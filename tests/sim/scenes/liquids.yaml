description: Three systems, with a tap, a drain, ageing, jelly, a float and groups that come and go.
world: {frames: 60}
bodies:
  - {name: tub, fixtures: [{shape: chain, vertices: [[-1, 2], [-1, 0], [1, 0], [1, 2]]}]}
  - name: cork
    type: dynamic
    position: [0, 0.6]
    fixtures: [{shape: box, size: [0.4, 0.2], density: 0.3}]
particles:
  - radius: 0.08
    groups:
      - {name: water, shape: box, size: [1.8, 0.3], position: [0, 0.25], flags: [color_mixing]}
      - {name: jelly, shape: box, size: [0.3, 0.3], position: [0.6, 1], flags: [elastic]}
    emitters:
      - name: tap
        shape: circle
        radius: 0.1
        position: [-0.6, 1]
        rate: 25
        lifetime: 0.6
        color: red
        flags: [color_mixing, tensile]
    drains: [{shape: box, size: [0.2, 0.2], position: [0.9, 0.1]}]
  - radius: 0.1
    groups: [{name: pebble, shape: circle, radius: 0.2, position: [-0.3, 1.5], rigid: true}]
  - radius: 0.1
    groups: [{name: ice, points: [[5, 1]], solid: true}]
events:
  - {at: 20, do: [{destroy: {group: ice}}]}
  - {at: 25, do: [{spawn: {system: 2, groups: [{name: melt, points: [[5, 1]]}]}}]}
  - {at: 10, do: [{spawn: {system: 1, groups: [{name: sand, points: [[0, 1], [0.1, 1]]}]}}]}
  - {every: 7, do: [{apply_force: {group: water, force: [1, 0]}}]}
  - {at: 40, do: [{destroy: {group: sand}}]}
probes:
  - {name: level, ray: [[-0.5, 2], [-0.5, 0]], group: water}
expect:
  - {that: "0 < tap.count < 25 and level < 2 and not exists('sand')"}
