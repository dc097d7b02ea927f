description: >
  Two pellets cover 3 m a step. The one marked as a bullet hits a thin, loose plank;
  the other passes through its plank, and only the static wall stops it.
world: {frames: 30, gravity: [0, 0]}

bodies:
  - {name: wall, position: [8, 1.5], fixtures: [{shape: box, size: [0.1, 7]}]}
  - repeat: {i: 2}
    name: "plank{i}"
    type: dynamic
    position: [0, 3 * i]
    fixtures: [{shape: box, size: [0.1, 2], density: 10}]
  - repeat: {i: 2}
    name: "pellet{i}"
    type: dynamic
    bullet: i == 1
    position: [-7.5, 3 * i + 0.2]
    linear_velocity: [180, 0]
    color: "#e4572e"
    fixtures: [{shape: circle, radius: 0.1, density: 3}]

expect:
  - {that: plank0.speed == 0 and plank1.x > 2}
  - {from: 0, each: "pellet*", that: each.x < 8}
