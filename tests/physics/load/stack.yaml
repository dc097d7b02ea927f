description: A tall column stands without sleeping, in whatever order its boxes are listed.
params: {n: "randint(10, 25)", size: "uniform(0.7, 2)", downwards: "randint(0, 1)"}
world: {frames: 600, allow_sleep: false}
defaults: {fixture: {friction: 0.6}}
bodies:
  - repeat: {k: n}
    let: {i: n - 1 - k if downwards else k}
    name: "box{i}"
    type: dynamic
    position: ["size*uniform(-0.01, 0.01)", size*(i + 0.5)]
    fixtures: [{shape: box, size: [size, size]}]
  - {name: ground, fixtures: [{shape: box, size: [200, 2], center: [0, -1]}]}
expect:
  - {from: 0, that: "abs(box{n - 1}.x) < 0.1*size and abs(box{n - 1}.y/size - n + 0.5) < 0.02*n"}
  - {from: 480, that: "box{n - 1}.speed < 0.05"}
