description: A little of everything that a log holds.
params: {push: 2}
world: {frames: 60}
bodies:
  - {name: ground, fixtures: [{name: floor, shape: segment, vertices: [[-20, 0], [20, 0]]}]}
  - name: ball
    type: dynamic
    position: [0, 1]
    linear_velocity: [push, 0]
    user_data: {team: red, score: [1, 2]}
    fixtures: [{name: skin, shape: circle, radius: 0.5, restitution: 0.5}]
  - {name: arm, type: dynamic, position: [6, 5], fixtures: [{shape: box, size: [2, 0.25]}]}
  - {name: gate, position: [1.25, 1], fixtures: [{shape: box, size: [0.1, 2], sensor: true}]}
joints:
  - {name: hinge, type: revolute, body_b: arm, anchor: [5, 5]}
particles:
  radius: 0.1
  groups:
    - {name: drop, shape: box, size: [0.3, 0.3], position: [-5, 1], color: "#2060c0", lifetime: 0.5}
events:
  - at: 10
    do:
      - spawn:
          bodies:
            - {name: guest, type: dynamic, position: [-2, 0.6], fixtures: [{shape: box, size: [1, 1]}]}
  - {at: 20, do: [{set_fixture: {fixture: ball.skin, density: 3}}]}
  - {at: 40, do: [{destroy: {body: guest}}]}
probes:
  - {name: height, value: ball.y}
  - {name: thirds, value: frame / 3}
