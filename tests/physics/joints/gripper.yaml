description: Two jointed fingers with strong motors close on a box, and hold it up without crushing into it.
params: {torque: "10**uniform(1.3, 2.5)", pace: "uniform(0.2, 2)", m: "uniform(0.2, 1.5)"}
world: {frames: 300}
defaults: {body: {type: dynamic, mass_data: {mass: 1}}, fixture: {shape: box, friction: 1}}
bodies:
  - {repeat: {i: 2}, name: "upper{i}", position: [1.3*i - 0.65, -0.5], fixtures: [{size: [0.2, 1]}]}
  - {repeat: {i: 2}, name: "lower{i}", position: [1.3*i - 0.65, -1.5], fixtures: [{size: [0.2, 1]}]}
  - {name: box, position: [0, -1.5], gravity_scale: 0, mass_data: {mass: m}, fixtures: [{size: [1, 0.5]}]}
joints:
  - {repeat: {i: 2}, type: revolute, body_b: "upper{i}", anchor: [1.3*i - 0.65, 0], motor: {speed: 0, max_torque: 3*torque}}
  - {repeat: {i: 2}, name: "knuckle{i}", type: revolute, body_a: "upper{i}", body_b: "lower{i}", anchor: [1.3*i - 0.65, -1],
     motor: {speed: pace*(1 - 2*i), max_torque: torque}}
events:
  - {at: 90, do: [{set_body: {body: box, gravity_scale: 1}}]}
expect:
  - {from: 0, that: 'local_x("box", world_x("lower1", -0.1, -0.25), world_y("lower1", -0.1, -0.25)) > 0.47'}
  - {that: abs(box.y + 1.5) < 0.03 and box.speed < 0.02 and abs(knuckle0.torque/torque - 1) < 0.02}
