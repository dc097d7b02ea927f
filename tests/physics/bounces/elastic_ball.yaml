description: A perfectly elastic ball of any size keeps its height over many bounces, on any kind of floor.
params: {r: "10**uniform(-1.5, 0)", drop: "10**uniform(-0.5, 1.3)", kind: "randint(0, 2)", x: "1000*randint(0, 1)", v: "uniform(-2, 2)"}
world: {frames: 1200}
defaults: {fixture: {friction: 0}}
bodies:
  - name: floor
    position: [x, 0]
    fixtures:
      - {if: kind == 0, shape: box, size: [100, 1], center: [0, -0.5]}
      - {if: kind == 1, shape: chain, vertices: [{repeat: {i: 101}, x: i - 50, y: 0}]}
      - {if: kind == 2, repeat: {i: 100}, shape: box, size: [1, 1], center: [i - 50, -0.5]}
  - {name: ball, type: dynamic, position: [x, r + drop], linear_velocity: [v, 0], fixtures: [{shape: circle, radius: r, restitution: 1}]}
expect:
  - {from: 0, that: abs(ball.y - r + ball.vy**2/20 - drop) < 0.03*drop + 0.005}
  - {from: 0, that: ball.y > r - 0.025 and abs(ball.vx - v) < 0.02}
