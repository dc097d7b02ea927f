description: A ball that bounces on or near a seam or a chain's join leaves as from a plain floor.
params: {r: "10**uniform(-1.3, 0)", e: "uniform(0.3, 1)", v: "uniform(-8, 8)", fall: "uniform(3, 30)", when: "uniform(0.1, 0.2)", near: "r*uniform(-0.3, 0.3)"}
world: {frames: 30, gravity: [0, 0]}
defaults: {fixture: {friction: 0}}
bodies:
  - {repeat: {i: 2}, position: [10*i - 5, -0.5], fixtures: [{shape: box, size: [10, 1]}]}
  - {position: [0, 50], fixtures: [{shape: chain, vertices: [[-10, 0], [0, 0], [10, 0]]}]}
  - repeat: {i: 2}
    name: "ball{i}"
    type: dynamic
    position: [near - v*when, 50*i + r + fall*when]
    linear_velocity: [v, -fall]
    fixtures: [{shape: circle, radius: r, restitution: e}]
expect:
  - {each: "ball*", that: abs(each.vx - v) < 0.01*fall and abs(each.vy/fall - e) < 0.02}
