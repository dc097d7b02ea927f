description: A box pressed against a tiled wall falls freely along it, and one that lands on a seam keeps going.
params: {tile: "uniform(0.3, 1.5)", press: "uniform(5, 100)", v: "uniform(2, 12)", drop: "uniform(0.05, 3)"}
world: {frames: 90}
defaults: {fixture: {friction: 0}}
bodies:
  - {repeat: {i: ceil(14/tile)}, position: [-tile/2 - 5, 1 - i*tile], fixtures: [{shape: box, size: [tile, tile]}]}
  - {repeat: {i: ceil(20/tile)}, position: [i*tile, -tile/2], fixtures: [{shape: box, size: [tile, tile]}]}
  - {name: climber, type: dynamic, position: [-4.75, 0], fixed_rotation: true, fixtures: [{shape: box, size: [0.5, 1], density: 2}]}
  - {name: jumper, type: dynamic, position: [0, 0.5 + drop], linear_velocity: [v, 0], fixed_rotation: true, fixtures: [{shape: box, size: [0.5, 1]}]}
events:
  - {do: [{apply_force: {body: climber, force: [-press, 0]}}]}
expect:
  - {from: 0, that: abs(climber.vy + 10*t) < 0.02 and abs(climber.x + 4.75) < 0.005}
  - {from: 0, that: abs(jumper.vx - v) < 0.02 and jumper.y > 0.48}
