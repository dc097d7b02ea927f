description: An arm of three motors holds a heavy load level, and then turns each joint at the speed asked of it.
params: {load: "10**uniform(0, 1.5)", pace: "uniform(0.1, 0.4)"}
world: {frames: 300, allow_sleep: false}
bodies:
  - {name: limb0}
  - repeat: {i: 3}
    name: "limb{i + 1}"
    type: dynamic
    position: [i + 0.5, 0]
    mass_data: {mass: load if i == 2 else 1}
    fixtures: [{shape: box, size: [1, 0.2]}]
joints:
  - {repeat: {i: 3}, name: "elbow{i}", type: revolute, body_a: "limb{i}", body_b: "limb{i + 1}", anchor: [i, 0],
     motor: {speed: 0, max_torque: 1e4}}
events:
  - {at: 120, do: [{repeat: {i: 3}, set_joint: {joint: "elbow{i}", motor: {speed: pace*(-1)**i}}}]}
expect:
  - {at: 120, that: abs(limb3.y) < 0.05 and limb3.speed < 0.02}
  - {repeat: {i: 3}, from: 240, that: "abs(elbow{i}.speed - pace*(-1)**i) < 0.02"}
