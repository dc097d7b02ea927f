description: A sliding disc ends up rolling at two thirds of its speed, and rolling resistance then brakes it evenly.
params: {r: "10**uniform(-1.3, 0.5)", v: "uniform(2, 8)", mu: "uniform(0.3, 1)", drag: "uniform(0.02, 0.1)"}
world: {frames: 120}
defaults: {fixture: {friction: mu}}
bodies:
  - {repeat: {i: 2}, position: [0, 20*i - 0.5], fixtures: [{shape: box, size: [100, 1]}]}
  - {name: thrown, type: dynamic, position: [0, r], linear_velocity: [v, 0], fixtures: [{shape: circle, radius: r}]}
  - {name: braked, type: dynamic, position: [0, 20 + r], linear_velocity: [v, 0], angular_velocity: -v/r,
     fixtures: [{shape: circle, radius: r, rolling_resistance: drag}]}
expect:
  - {from: 0, that: "abs(thrown.vx - max(v - 10*mu*t, 2*v/3)) < 0.02*v"}
  - {from: 0, that: abs(braked.vx - v + 20/3*drag*t) < 0.02}
