description: A column of boxes, with a lid `ratio` times as heavy as one, stands for 5 s on a floor at x.
params: {boxes: 10, size: 1, ratio: 1, x: 0}
world: {duration: 5, allow_sleep: false}
defaults: {fixture: {shape: box, friction: 0.6}}
bodies:
  - {name: ground, position: [x, x], fixtures: [{size: [40*size, 2*size], center: [0, -size]}]}
  - repeat: {i: boxes}
    name: "box{i}"
    type: dynamic
    position: [x + 0.01*size*sin(2.4*i), x + size*(i + 0.5)]
    fixtures: [{size: [size, size], density: ratio if i == boxes - 1 else 1}]
probes:
  - {name: sag_mm, value: "1000*(x + size*(boxes - 0.5) - box{boxes - 1}.y)"}
