description: A box whose corner has been pressed through a chain at a join is pushed back, and does not fall through.
params: {depth: "uniform(0.01, 0.1)", tilt: "uniform(25deg, 65deg)", bend: "uniform(-0.02, 0.15)", near: "depth*uniform(-0.7, 0.7)", sided: "randint(0, 1)"}
world: {frames: 90}
bodies:
  - {name: floor, fixtures: [{shape: chain, one_sided: sided, vertices: [[9, 9*bend], [0, 0], [-9, 9*bend]]}]}
  - {name: box, type: dynamic, position: [near, -depth], angle: tilt, fixtures: [{shape: box, size: [0.7, 0.7], center: [0.35, 0.35]}]}
expect:
  - {from: 0, that: box.y > -depth - 0.005 and box.cy > 0.3}
  - {from: 20, that: box.y > -0.015}
