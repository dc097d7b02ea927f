description: A ball that drops into a narrow V, and a box that fits its slot exactly, come to rest there.
params: {a: "uniform(5deg, 40deg)", r: "uniform(0.1, 0.8)", mu: "0.5*randint(0, 1)", size: "uniform(0.3, 2)"}
world: {frames: 300}
defaults: {fixture: {friction: mu}}
bodies:
  - {name: vee, fixtures: [{shape: chain, vertices: [[-15*sin(a), 15*cos(a)], [0, 0], [15*sin(a), 15*cos(a)]]}]}
  - {name: ball, type: dynamic, position: [0, "r/sin(a) + uniform(0.1, 3)"], fixtures: [{shape: circle, radius: r}]}
  - name: slot
    position: [30, 0]
    fixtures: [{repeat: {i: 2}, shape: box, size: [1, 10], center: [(i - 0.5)*(size + 1), 5], friction: 0}, {shape: box, size: [5, 1], center: [0, -0.5]}]
  - {name: peg, type: dynamic, position: [30, 5], fixtures: [{shape: box, size: [size, size]}]}
expect:
  - {that: abs(ball.y*sin(a) - r) < 0.005 and not ball.awake}
  - {that: abs(peg.y - size/2) < 0.005 and not peg.awake}
