# checkpoint-v3.ckpt is this scene at frame 30. It holds a hash of this text, so do not edit it.
world: {frames: 90}
defaults: {body: {type: dynamic}, fixture: {shape: box, size: [1, 1]}}
bodies:
  - {name: ground, type: static, position: [0, -0.5], fixtures: [{size: [40, 1]}]}
  - {repeat: {row: 4, i: 8 - row}, position: [i - 3.5 + row/2, row + 0.5], fixtures: [{}]}
  - {name: slab, position: [0, 5.68], fixtures: [{size: [2, 1], density: 50}]}
expect:
  - {from: 30, that: slab.vy < 0.5 and 4.4 < slab.y < 4.51}
  - {that: abs(slab.y - 4.5) < 0.03 and slab.speed < 0.05}
