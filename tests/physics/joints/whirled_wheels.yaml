description: A wheel on a free axle is not turned by being whirled, whether the arm is driven or flies free.
params: {r: "uniform(0.1, 0.3)", reach: "uniform(0.5, 1.5)", spin: "uniform(10, 25)"}
world: {frames: 300, gravity: [0, 0]}
defaults: {body: {type: dynamic}, fixture: {group: -1}, joint: {type: revolute}}
bodies:
  - {name: arm0, type: kinematic, angular_velocity: spin}
  - {name: arm1, angular_velocity: spin, fixtures: {shape: box, size: [2*reach, 0.2]}}
  - {repeat: {i: 3}, let: {x: -reach if i == 2 else reach}, name: "wheel{i}", position: [x, 0], linear_velocity: [0, spin*x],
     fixtures: {shape: polygon, vertices: [{repeat: {k: 7}, x: r*cos(2*pi*k/7), y: r*sin(2*pi*k/7)}]}}
joints:
  - {repeat: {i: 3}, body_a: "arm{i > 0}", body_b: "wheel{i}"}
expect:
  - {each: "wheel*", from: 0, that: abs(each.omega) < 0.01}
