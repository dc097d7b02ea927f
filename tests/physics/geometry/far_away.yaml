description: Five kilometres out, a pyramid stands, a slow drift is not lost, and a pendulum keeps its length.
params: {b: "uniform(-pi, pi)", x: 5000*cos(b), y: 5000*sin(b), rows: "randint(3, 8)", size: "uniform(0.3, 1)", v: "10**uniform(-3, -1)"}
world: {frames: 300, allow_sleep: false}
defaults: {body: {type: dynamic}, fixture: {friction: 0.6}}
bodies:
  - {name: ground, type: static, position: [x, y], fixtures: [{shape: box, size: [40, 1], center: [0, -0.5]}]}
  - {repeat: {row: rows, k: rows - row}, name: "box{row}_{k}", position: [x + 1.05*size*(k + row/2), y + size*(row + 0.5)], fixtures: [{shape: box, size: [size, size]}]}
  - {name: mote, position: [x, y + 20], linear_velocity: [v, 0], gravity_scale: 0}
  - {name: bob, position: [x + 2, y + 30]}
joints:
  - {type: distance, body_b: bob, anchor_a: [x, y + 30]}
expect:
  - {that: "hypot(box{rows - 1}_0.x - x - 0.525*size*(rows - 1), box{rows - 1}_0.y - y - size*(rows - 0.5)) < 0.02"}
  - {each: "box*", that: each.speed < 0.01}
  - {that: abs(mote.x - x - v*t) < 0.001}
  - {from: 0, that: "abs(hypot(bob.x - x, bob.y - y - 30) - 2) < 0.003 and bob.speed**2/20 + bob.y - y < 30.05"}
