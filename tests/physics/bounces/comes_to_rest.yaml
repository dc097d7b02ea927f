description: Bouncy things lose their height, stop bouncing and sleep, alone or stacked.
params: {e: "uniform(0.3, 0.8)", size: "uniform(0.2, 1)"}
world: {frames: 720}
defaults: {fixture: {restitution: e, friction: 0.6}}
bodies:
  - {name: floor, fixtures: [{shape: box, size: [100, 1], center: [0, -0.5]}]}
  - {name: thing0, type: dynamic, position: [-20, 2], fixtures: [{shape: circle, radius: size/2}]}
  - {name: thing1, type: dynamic, position: [20, 2], angle: "uniform(0, 3)", fixtures: [{shape: box, size: [size, 2*size]}]}
  - {repeat: {i: 4}, name: "thing{i + 2}", type: dynamic, position: [0, (i + 0.5)*(size + 0.1)], fixtures: [{shape: box, size: [2*size, size]}]}
probes:
  - {name: start, value: world.potential if frame == 0 else start}
expect:
  - {from: 0, that: world.kinetic + world.potential < 1.005*start}
  - {each: "thing*", that: not each.awake}
