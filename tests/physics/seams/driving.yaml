description: A driven car crosses a floor of tiles as it does one slab.
params: {tile: "uniform(0.25, 2)", pace: "uniform(5, 50)", r: "uniform(0.25, 0.5)"}
world: {frames: 240}
defaults: {fixture: {friction: 0.9}}
prefabs:
  car:
    defaults: {body: {type: dynamic}}
    bodies:
      - {name: body, position: [0, r + 0.2], mass_data: {mass: 8}, fixtures: [{shape: box, size: [3, 0.3]}]}
      - {repeat: {i: 2}, name: "wheel{i}", position: [2.4*i - 1.2, r], mass_data: {mass: 1}, fixtures: [{shape: circle, radius: r}]}
    joints:
      - {repeat: {i: 2}, type: wheel, body_a: body, body_b: "wheel{i}", axis: [0, 1],
         spring: {hertz: 5, damping_ratio: 0.7}, motor: {speed: -pace, max_torque: 25*r}}
bodies:
  - {repeat: {i: ceil(50/tile)}, position: [i*tile - 3, -0.25], fixtures: [{shape: box, size: [tile, 0.5]}]}
  - {position: [0, 9.5], fixtures: [{shape: box, size: [200, 1]}]}
include: [{prefab: car, name: tiled}, {prefab: car, name: smooth, position: [0, 10]}]
expect:
  - {from: 0, that: abs(tiled.body.vx - smooth.body.vx) < 0.05 and abs(tiled.wheel1.y - r) < 0.005}
  - {that: "abs(smooth.body.vx/min(pace*r, 50/11*t) - 1) < 0.03"}
