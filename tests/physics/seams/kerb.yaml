description: A real step still stops a box, and a flush ramp beside the floor does not.
params: {step: "uniform(0.02, 0.2)", v: "uniform(1, 10)", a: "uniform(0.03, 0.2)"}
world: {frames: 90}
defaults: {fixture: {friction: 0}}
bodies:
  - {name: floor, fixtures: [{shape: box, size: [4, 1], center: [-1, -0.5]}, {shape: box, size: [4, 1], center: [3, step - 0.5]}]}
  - {name: blocked, type: dynamic, position: [0, 0.25], linear_velocity: [v, 0], fixed_rotation: true, fixtures: [{shape: box, size: [0.5, 0.5]}]}
  - name: ramp
    position: [0, 10]
    fixtures:
      - {shape: box, size: [40, 1], center: [-1, -0.5]}
      - {shape: polygon, vertices: [[1, 0], [19, 0], [19, 18*tan(a)]]}
  - {name: climber, type: dynamic, position: [0, 10.25], linear_velocity: [v, 0], fixtures: [{shape: box, size: [1, 0.5]}]}
probes:
  - {name: highest, value: "max(highest, climber.y - 10.25 + climber.speed**2/20 if climber.x > 0.6 else 0)"}
expect:
  - {from: 0, that: blocked.x < 0.76 and blocked.y < 0.26}
  - {that: 0.9 < highest/(v**2/20) < 1.05}
