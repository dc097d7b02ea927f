description: A body jumps up through a one-sided platform without a jolt, and lands on it.
params: {size: "uniform(0.2, 1.2)", clear: "uniform(0.3, 3)", v: sqrt(20*(2 + size + clear)), round_one: "randint(0, 1)"}
world: {frames: 180}
bodies:
  - {name: platform, fixtures: [{shape: chain, one_sided: true, vertices: [{repeat: {i: 21}, x: 5 - i/2, y: 0}]}]}
  - name: jumper
    type: dynamic
    position: ["uniform(-1, 1)", -2 - size/2]
    linear_velocity: [0, v]
    fixtures: [{if: round_one, shape: circle, radius: size/2}, {if: not round_one, shape: box, size: [size, size]}]
expect:
  - {until: floor(6*v), that: abs(jumper.vy - v + 10*t) < 0.01}
  - {that: abs(jumper.y - size/2) < 0.005 and jumper.speed < 0.01}
