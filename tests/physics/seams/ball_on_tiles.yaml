description: A ball rolls over flush tiles, at any speed and either way, without a hop or a loss of speed.
params:
  tile: uniform(0.2, 2)
  r: 10**uniform(-1.2, 0.2)
  v: 10**uniform(-0.3, 1.4)*(2*randint(0, 1) - 1)
  n: ceil(abs(v)*2/tile) + 3
  x: 100*randint(-1, 1)
world: {frames: 120}
defaults: {fixture: {friction: 0.6}}
bodies:
  - {repeat: {i: n}, position: [x + (i - 1)*tile*v/abs(v), -tile/2], fixtures: [{shape: box, size: [tile, tile]}]}
  - {name: ball, type: dynamic, position: [x, r], linear_velocity: [v, 0], angular_velocity: -v/r, fixtures: [{shape: circle, radius: r}]}
expect:
  - {from: 0, that: abs(ball.y - r) < 0.005 and abs(ball.vy) < 0.1 and abs(ball.vx/v - 1) < 0.01}
