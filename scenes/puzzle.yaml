description: >
  Drop the red ball so that the green one ends on the blue shelf. The run stops with "solved" once
  they have touched for 3 s. Search for other answers with phys2d-sweep --vary drop_x=-4:0:41.
params: {drop_x: -2.5}
world: {duration: 15}
defaults: {fixture: {friction: 0.15, rolling_resistance: 0.02}}

bodies:
  - name: room
    fixtures:
      - {shape: chain, loop: true, vertices: [[-5, 0], [5, 0], [5, 7], [-5, 7]]}
      - {shape: box, size: [3.5, 0.2], center: [-2.25, 3]}
      - {shape: box, size: [0.2, 1.2], center: [0.4, 0.6]}
  - name: shelf
    color: "#3d7dd8"
    fixtures: [{shape: box, size: [4.5, 0.2], center: [2.75, 0.1]}]
  - name: green
    type: dynamic
    position: [-2, 3.4]
    color: "#5c946e"
    fixtures: [{shape: circle, radius: 0.3}]
  - name: red
    type: dynamic
    position: [drop_x, 6.3]
    color: "#e4572e"
    fixtures: [{shape: circle, radius: 0.5}]

probes:
  - {name: held, value: 'held + 1 if touching("green", "shelf") else 0'}

events:
  - {when: held >= 3 * 60, do: [{stop: {reason: solved}}]}

expect:
  - {that: held == 3 * 60}

log: {every: 4}
