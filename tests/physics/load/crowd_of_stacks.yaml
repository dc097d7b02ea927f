description: Among many hundreds of bodies, which threads share out, each column stands as it would alone.
params: {n: "randint(12, 20)", columns: "randint(30, 45)"}
world: {frames: 300, allow_sleep: false}
defaults: {fixture: {friction: 0.6}}
bodies:
  - {name: ground, fixtures: [{shape: box, size: [400, 2], center: [0, -1]}]}
  - {repeat: {k: columns, i: n}, name: "box{k}_{i}", type: dynamic, position: ["1.5*k + uniform(-0.01, 0.01)", i + 0.5], fixtures: [{shape: box, size: [1, 1]}]}
expect:
  - {repeat: {k: columns}, that: "hypot(box{k}_{n - 1}.x - 1.5*k, box{k}_{n - 1}.y - n + 0.5) < 0.1 and box{k}_{n - 1}.speed < 0.05"}
