description: Hundreds of elastic discs of several sizes keep their energy in a box.
params: {side: "randint(8, 24)", v: "uniform(2, 15)", half: side*0.3}
world: {frames: 240, gravity: [0, 0], restitution_threshold: 0}
defaults: {fixture: {friction: 0, restitution: 1}}
bodies:
  - {name: box, fixtures: [{shape: chain, loop: true, vertices: [[-half, -half], [half, -half], [half, half], [-half, half]]}]}
  - repeat: {i: side, j: side}
    name: "disc{i}_{j}"
    type: dynamic
    position: [0.6*i + 0.3 - half, 0.6*j + 0.3 - half]
    linear_velocity: ["v*uniform(-1, 1)", "v*uniform(-1, 1)"]
    fixtures: [{shape: circle, radius: "uniform(0.1, 0.22)"}]
probes: [{name: start, value: world.kinetic if frame == 0 else start}]
expect:
  - {from: 0, that: abs(world.kinetic/start - 1) < 0.02}
  - {each: "disc*", that: "max(abs(each.x), abs(each.y)) < half"}
