description: A bullet gives its momentum to a thin free plate, and one that only passes close by a corner flies on.
params: {v: "uniform(30, 390)", r: "uniform(0.01, 0.1)", ratio: "10**uniform(0, 2)", start: "uniform(1, 8)", miss: "uniform(0.02, 0.1)"}
world: {frames: 30, gravity: [0, 0]}
defaults: {body: {type: dynamic}}
bodies:
  - {name: shot, bullet: true, position: [-start, 0], linear_velocity: [v, 0], mass_data: {mass: 1}, fixtures: [{shape: circle, radius: r}]}
  - {name: plate, awake: "randint(0, 1)", mass_data: {mass: ratio}, fixtures: [{shape: box, size: [0.02, 2]}]}
  - {name: post, type: static, position: [0, 9.5], fixtures: [{shape: box, size: [1, 1]}]}
  - {name: grazer, position: [-start, 10 + r + miss], linear_velocity: [v, 0], fixtures: [{shape: circle, radius: r}]}
expect:
  - {from: 0, that: shot.x < plate.x}
  - {that: abs(plate.vx*(1 + ratio)/v - 1) < 0.02}
  - {that: abs(grazer.vx/v - 1) < 0.001 and abs(grazer.vy) < 0.001*v}
