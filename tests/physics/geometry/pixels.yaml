description: A scene in pixels that says so behaves as it does in metres.
params: {u: "uniform(20, 200)", e: "uniform(0.4, 0.9)"}
world: {frames: 240, gravity: [0, -10*u], units_per_meter: u}
defaults: {fixture: {friction: 0.6}}
bodies:
  - {name: ground, fixtures: [{shape: box, size: [40*u, u], center: [0, -u/2]}]}
  - {repeat: {i: 6}, name: "box{i}", type: dynamic, position: [0, u*(0.5 + 1.02*i)], fixtures: [{shape: box, size: [u, u]}]}
  - {name: ball, type: dynamic, position: [5*u, 5.5*u], fixtures: [{shape: circle, radius: u/2, restitution: e}]}
  - {name: bob, type: dynamic, position: [12*u, 9*u]}
joints:
  - {name: rod, type: distance, body_b: bob, anchor_a: [10*u, 9*u]}
expect:
  - {that: abs(box5.y/u - 5.5) < 0.03 and not box5.awake}
  - {at: round(60*(1 + e)), that: abs((ball.y/u - 0.5)/(5*e**2) - 1) < 0.04}
  - {from: 0, that: abs(rod.position/u - 2) < 0.003}
