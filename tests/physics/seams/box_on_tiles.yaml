description: A box, a capsule and a rounded box slide over flush tiles, of many bodies or of one, as over one slab.
params:
  tile: uniform(0.2, 2)
  size: uniform(0.2, 1.5)
  v: uniform(2, 15)*(2*randint(0, 1) - 1)
  mu: 0.1*randint(0, 1)
  n: ceil((abs(v)*1.5 + 12*size)/tile) + 3
  way: v/abs(v)
  apart: randint(0, 1)
world: {frames: 90}
defaults: {fixture: {friction: mu}}
bodies:
  - {name: sled0, type: dynamic, position: [2*size*way, size/2], linear_velocity: [v, 0], fixtures: [{shape: box, size: [2*size, size]}]}
  - {if: apart, repeat: {i: n}, position: [i*tile*way, -0.25], fixtures: [{shape: box, size: [tile, 0.5]}]}
  - {if: not apart, fixtures: [{repeat: {i: n}, shape: box, size: [tile, 0.5], center: [i*tile*way, -0.25]}]}
  - {name: sled1, type: dynamic, position: [6*size*way, size/2], linear_velocity: [v, 0],
     fixtures: [{shape: capsule, vertices: [[-size, 0], [size, 0]], radius: size/2}]}
  - {name: sled2, type: dynamic, position: [10*size*way, size/2], linear_velocity: [v, 0],
     fixtures: [{shape: box, size: [2*size, size - 0.04], radius: 0.02}]}
expect:
  - {each: "sled*", from: 0, that: abs(each.vx - v + 10*mu*way*t) < 0.05}
  - {each: "sled*", from: 0, that: abs(each.y - size/2) < 0.005 and abs(each.angle) < 0.01}
