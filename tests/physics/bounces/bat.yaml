description: A moving bat sends a resting or sleeping ball off at 1 + e times its own speed.
params: {v: "10**uniform(0.3, 1.5)", e: "uniform(0.2, 1)", r: "uniform(0.1, 0.5)", when: "uniform(0.1, 1)"}
world: {frames: 90, gravity: [0, 0]}
defaults: {fixture: {friction: 0}}
bodies:
  - {name: ball, type: dynamic, bullet: v > 6, fixtures: [{shape: circle, radius: r, restitution: e}]}
  - {name: bat, type: kinematic, position: [-r - 0.1 - v*when, 0], linear_velocity: [v, 0], fixtures: [{shape: box, size: [0.2, 2]}]}
expect:
  - {that: abs(ball.vx/v - 1 - e) < 0.02}
