description: A box slides over a deck of flush pieces that is itself carried along, or is free, or is one concave outline.
params: {tile: "uniform(0.3, 1.5)", v: "uniform(2, 8)", drift: "uniform(-3, 3)", kind: "randint(0, 2)", n: ceil(14/tile)}
world: {frames: 90}
defaults: {fixture: {friction: 0}}
bodies:
  - {name: ground, fixtures: [{shape: box, size: [200, 1], center: [0, -2.5]}]}
  - {if: kind == 0, type: kinematic, linear_velocity: [drift, 0], fixtures: &tiles [{repeat: {i: n}, shape: box, size: [tile, 2], center: [i*tile, -1]}]}
  - {if: kind == 1, type: dynamic, linear_velocity: [drift, 0], fixtures: *tiles}
  - if: kind == 2
    type: dynamic
    linear_velocity: [drift, 0]
    fixtures: [{shape: polygon, vertices: [[n*tile, 0], [-1, 0], {repeat: {i: 2*n + 1}, x: i*tile/2, y: -2 + 1.5*(i % 2)}]}]
  - {name: box, type: dynamic, position: [0.5, 0.25], linear_velocity: [drift + v, 0], fixtures: [{shape: box, size: [1, 0.5]}]}
expect:
  - {from: 0, that: abs(box.vx - drift - v) < 0.03 and abs(box.y - 0.25) < 0.01 and abs(box.angle) < 0.01}
