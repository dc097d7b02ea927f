description: A stack that has gone to sleep goes with a lift or a belt that starts, however slowly, in any direction.
params: {v: "10**uniform(-2.7, -0.5)", a: "uniform(-pi, pi)", n: "randint(1, 4)"}
world: {frames: 480}
defaults: {fixture: {friction: 0.8}}
bodies:
  - {repeat: {i: n}, name: "crate{i}", type: dynamic, position: [0, 0.25 + 0.5*i], fixtures: [{shape: box, size: [1, 0.5]}]}
  - {name: lift, type: kinematic, fixtures: [{shape: box, size: [3, 0.4], center: [0, -0.2]}]}
  - {name: belt, position: [20, 0], fixtures: [{name: top, shape: box, size: [10, 0.4], center: [0, -0.2]}]}
  - {name: parcel, type: dynamic, position: [20, 0.25], fixtures: [{shape: box, size: [1, 0.5]}]}
events:
  - at: 120
    do:
      - set_body: {body: lift, linear_velocity: [v*cos(a), v*sin(a)]}
      - set_fixture: {fixture: belt.top, tangent_speed: v}
expect:
  - {at: 120, that: not crate0.awake and not parcel.awake}
  - {that: "hypot(lift.x - 6*v*cos(a), lift.y - 6*v*sin(a)) < 0.001"}
  - {repeat: {i: n}, from: 0, that: "hypot(crate{i}.x - lift.x, crate{i}.y - lift.y - 0.25 - 0.5*i) < 0.02"}
  - {that: abs((parcel.x - 20)/(6*v) - 1) < 0.05}
