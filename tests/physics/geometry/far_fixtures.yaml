description: A box drawn far from its body's origin has its own mass, lands, and rests where a plain one does.
params: {far: "10**uniform(1, 3)", b: "uniform(-pi, pi)", size: "uniform(0.3, 2)", tilt: "uniform(-0.3, 0.3)", x: far*cos(b), y: far*sin(b)}
world: {frames: 240}
defaults: {fixture: {friction: 0.6}}
bodies:
  - {name: ground, position: [-y, x], fixtures: [{shape: box, size: [60, 1], center: [y, -x - 0.5]}]}
  - {name: remote, type: dynamic, position: [-x, size + 0.5 - y], fixtures: [{shape: box, size: [size, size], center: [x, y], angle: tilt}]}
  - {name: plain, type: dynamic, position: [10, size + 0.5], fixtures: [{shape: box, size: [size, size], angle: tilt}]}
expect:
  - {that: abs(remote.mass/plain.mass - 1) < 0.001 and abs(remote.inertia/plain.inertia - 1) < 0.002}
  - {that: "hypot(remote.cx - plain.cx + 10, remote.cy - size/2) < 0.02 and abs(remote.angle + tilt) < 0.01"}
  - {that: not remote.awake}
