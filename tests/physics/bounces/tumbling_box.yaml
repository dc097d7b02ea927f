description: A smooth, elastic box that tumbles between floor and walls neither gains nor loses much energy.
params: {w: "uniform(0.3, 1.5)", h: "uniform(0.3, 1)", drop: "uniform(3, 6)", spin: "uniform(-4, 4)"}
world: {frames: 600}
defaults: {fixture: {friction: 0}}
bodies:
  - {name: room, fixtures: [{shape: chain, vertices: [[-3, 20], [-3, 0], [3, 0], [3, 20]]}]}
  - {name: box, type: dynamic, position: [0, drop], angle: "uniform(0, 3)", linear_velocity: [2, 0], angular_velocity: spin,
     fixtures: [{shape: box, size: [w, h], restitution: 1}]}
probes:
  - {name: start, value: world.kinetic + world.potential if frame == 0 else start}
expect:
  - {from: 0, that: 0.85 < (world.kinetic + world.potential)/start < 1.05}
