description: One dynamic tray touches 4,000 boxes, and carries as many again on top of them.
params: {width: 4000}
world: {frames: 300, allow_sleep: false}
defaults: {fixture: {friction: 0.6}}
bodies:
  - {name: ground, fixtures: [{shape: box, size: [0.4*width, 2], center: [0, -1]}]}
  - {name: tray, type: dynamic, position: [0, 0.5], fixtures: [{shape: box, size: [0.3*width + 2, 1]}]}
  - repeat: {y: 2, x: width}
    name: "box_{y}_{x}"
    type: dynamic
    position: [0.3*(x - width/2), 1.125 + 0.25*y]
    fixtures: [{shape: box, size: [0.25, 0.25]}]
expect:
  - {each: "box_1_*", that: abs(each.y - 1.375) < 0.03 and each.speed < 0.05}
