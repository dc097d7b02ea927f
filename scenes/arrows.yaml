description: >
  Three arrows are shot at a wall, with y pointing down as on a screen. The bare one keeps its angle,
  drag on the tail turns the second into its flight, and the third is aligned until it touches.
params: {speed: 17, aim: -50deg}
world: {gravity: [0, 10], dt: 1/30, duration: 2.6, velocity_iterations: 5, position_iterations: 5}

defs:
  - &arrow
    type: dynamic
    angle: aim
    linear_velocity: [speed * cos(aim), speed * sin(aim)]
    fixtures: [{shape: polygon, vertices: [[-1.4, 0], [0, -0.12], [0.6, 0], [0, 0.12]]}]

bodies:
  - {name: ground, position: [13, 1.5], fixtures: [{shape: box, size: [30, 1]}]}
  - {name: wall, position: [26, -7], fixtures: [{shape: box, size: [1, 16]}]}
  - {<<: *arrow, name: bare, position: [0, -6], color: "#e4572e"}
  - <<: *arrow
    name: feathered
    position: [0, -3]
    color: "#29a19c"
    angular_damping: 3
    drag: {constant: 0.2, point: [-1.4, 0], until_touch: true}
  - {<<: *arrow, name: aligned, position: [0, 0], color: "#3d7dd8", align_to_velocity: until_touch}

expect:
  - {until: 2s, that: abs(bare.angle - aim) < 0.001}
  - {until: 2s, that: "abs(feathered.angle - atan2(feathered.vy, feathered.vx)) < 0.5"}
  - {until: 2s, that: "abs(aligned.angle - atan2(aligned.vy, aligned.vx)) < 0.01"}
  - {each: "*", that: each.x <= 26}

view: {y_down: true}
