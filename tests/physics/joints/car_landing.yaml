description: The wheels of a car that lands hard, at any tilt, stay on their axes and within their travel.
params: {a: "uniform(-0.7, 0.7)", drop: "uniform(2, 8)", ratio: "uniform(2, 25)", v: "uniform(-8, 8)"}
world: {frames: 240}
defaults: {body: {type: dynamic, linear_velocity: [v, 0]}, fixture: {friction: 0.8}}
bodies:
  - {name: ground, type: static, linear_velocity: [0, 0], fixtures: [{shape: box, size: [200, 1], center: [0, -0.5]}]}
  - {name: car, position: [0, drop], angle: a, mass_data: {mass: ratio}, fixtures: [{shape: box, size: [3, 0.4]}]}
  - repeat: {i: 2}
    name: "wheel{i}"
    position: [(2.4*i - 1.2)*cos(a) + 0.6*sin(a), drop + (2.4*i - 1.2)*sin(a) - 0.6*cos(a)]
    mass_data: {mass: 1}
    fixtures: [{shape: circle, radius: 0.35}]
joints:
  - {repeat: {i: 2}, name: "strut{i}", type: wheel, body_a: car, body_b: "wheel{i}", local_axis: [0, 1],
     spring: {hertz: 5, damping_ratio: 0.7}, limit: [-0.25, 0.25]}
expect:
  - {repeat: {i: 2}, from: 0, that: 'abs(local_x("car", wheel{i}.x, wheel{i}.y) - 2.4*i + 1.2) < 0.06'}
  - {repeat: {i: 2}, from: 0, that: "abs(strut{i}.position) < 0.33 and wheel{i}.y > 0.25"}
