description: A blow passes through a row of touching balls to the last, whatever their order in the scene.
params: {n: "randint(3, 9)", v: "uniform(1.5, 10)", gap: "0.002*randint(0, 1)", backwards: "randint(0, 1)"}
world: {frames: 60, gravity: [0, 0]}
defaults: {body: {type: dynamic}, fixture: {shape: circle, radius: 0.25, friction: 0, restitution: 1}}
bodies:
  - {repeat: {k: n}, let: {i: n - 1 - k if backwards else k}, name: "ball{i}", position: [i*(0.5 + gap), 0], fixtures: [{}]}
  - {name: cue, position: ["-uniform(0.6, 1)", 0], linear_velocity: [v, 0], fixtures: [{}]}
expect:
  - {that: "abs(ball{n - 1}.vx/v - 1) < 0.02 and cue.speed < 0.02*v"}
  - {repeat: {i: n - 1}, that: "ball{i}.speed < 0.02*v"}
