description: A pyramid under a cap 100 times as heavy as a box comes to rest, however many iterations it is given.
params: {passes: "randint(48, 128)"}
world: {duration: 2.5, velocity_iterations: passes}
defaults: {fixture: {shape: box, size: [2, 2], friction: 0.6}}
bodies:
  - {name: floor, fixtures: [{size: [60, 2], center: [0, -1]}]}
  - {repeat: {row: 9, i: 10 - row}, type: dynamic, position: [2*i + row - 9, 1 + 2*row], fixtures: [{}]}
  - {name: cap, type: dynamic, position: [0, 19], fixtures: [{density: 100}]}
expect:
  - {that: 18.97 < cap.y < 19 and abs(cap.x) < 0.005 and not cap.awake}
