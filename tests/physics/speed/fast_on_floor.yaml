description: A box that slides very fast, and a wheel that rolls as fast, go as far as their speed says.
params: {v: "uniform(30, 200)", size: "uniform(0.1, 1)", chain: "randint(0, 1)"}
world: {frames: 60}
bodies:
  - {if: not chain, fixtures: [{shape: box, size: [600, 1], center: [0, -0.5]}]}
  - {if: chain, fixtures: [{shape: chain, vertices: [{repeat: {i: 120}, x: 2*i - 10, y: 0}]}]}
  - {name: box, type: dynamic, position: [0, size/2], linear_velocity: [v, 0], fixtures: [{shape: box, size: [2*size, size]}]}
  - {name: wheel, type: dynamic, position: [5, size/2], linear_velocity: [v, 0], angular_velocity: -2*v/size, fixtures: [{shape: circle, radius: size/2}]}
expect:
  - {from: 0, that: abs(box.x - v*t + t**2) < 0.002*v and abs(box.y - size/2) < 0.01}
  - {from: 0, that: abs(wheel.x - 5 - v*t) < 0.002*v and abs(wheel.y - size/2) < 0.01}
