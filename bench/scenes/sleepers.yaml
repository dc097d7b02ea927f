description: A drum of 225 boxes turns beside shelves of sleeping ones, which should cost nothing.
params: {shelves: 100}
world: {frames: 3000}
defaults: {fixture: {friction: 0.6}}
bodies:
  - name: drum
    type: kinematic
    position: [-20, 0]
    angular_velocity: 25deg
    fixtures: [{repeat: {i: 4}, shape: box, size: [1, 9], center: [4*cos(i*pi/2), 4*sin(i*pi/2)], angle: i*pi/2}]
  - repeat: {x: 15, y: 15}
    type: dynamic
    position: [0.4*(x - 7) - 20, 0.4*(y - 7)]
    fixtures: [{shape: box, size: [0.25, 0.25]}]
  - {repeat: {y: shelves}, position: [0, 2*y], fixtures: [{shape: segment, vertices: [[-1, 0], [1500, 0]]}]}
  - repeat: {y: shelves, x: 1000}
    name: "sleeper_{x}_{y}"
    type: dynamic
    awake: false
    position: [1.5*x, 2*y + 0.5]
    fixtures: [{shape: box, size: [1, 1]}]
expect:
  - {if: shelves > 0, each: "sleeper_*", that: not each.awake}
