description: Boxes a centimetre or a few across stack, and a marble of that size rolls down a slope as a large one would.
params: {size: "uniform(0.01, 0.05)", n: "randint(2, 5)", a: "uniform(0.1, 0.4)"}
world: {frames: 180}
defaults: {fixture: {friction: 0.6}}
bodies:
  - {name: table, fixtures: [{shape: box, size: [2, 0.1], center: [0, -0.05]}]}
  - {repeat: {i: n}, name: "die{i}", type: dynamic, position: ["size*uniform(-0.05, 0.05)", (i + 0.5)*1.1*size], fixtures: [{shape: box, size: [size, size]}]}
  - {name: slope, position: [0, -5], angle: -a, fixtures: [{shape: box, size: [30, 0.1], center: [14, -0.05]}]}
  - {name: marble, type: dynamic, position: [size/2*sin(a), size/2*cos(a) - 5], fixtures: [{shape: circle, radius: size/2}]}
expect:
  - {repeat: {i: n}, that: "abs(die{i}.y/size - i - 0.5) < 0.2 and abs(die{i}.x) < size/4 and not die{i}.awake"}
  - {that: abs(marble.speed/(20/3*sin(a)*t) - 1) < 0.02 and abs(marble.omega*size/2/marble.speed + 1) < 0.02}
