description: A stack holds on a slope just under its angle of friction without creeping, and a box slides on one just over.
params: {mu: "uniform(0.1, 0.7)", under: atan(0.9*mu), over: atan(1.1*mu), size: "uniform(0.2, 2)"}
world: {frames: 300, allow_sleep: false}
defaults: {fixture: {shape: box, friction: mu}}
bodies:
  - {name: gentle, angle: under, fixtures: [{size: [60, 1], center: [0, -0.5]}]}
  - {repeat: {i: 3}, name: "held{i}", type: dynamic, angle: under, fixtures: [{size: [5*size, size], center: [0, (i + 0.5)*size]}]}
  - {name: steep, position: [0, 50], angle: over, fixtures: [{size: [60, 1], center: [0, -0.5]}]}
  - {name: slider, type: dynamic, position: [0, 50], angle: over, fixtures: [{size: [3*size, size], center: [0, size/2]}]}
expect:
  - {each: "held*", that: "hypot(each.x, each.y) < 0.02 and each.speed < 0.001"}
  - {that: abs(slider.speed/(10*t*(sin(over) - mu*cos(over))) - 1) < 0.03}
