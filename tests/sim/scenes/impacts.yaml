description: Stacks that sleep and are woken, bullets, a sensor, a joint that breaks and a probe with memory.
world: {frames: 100}
defaults: {fixture: {shape: box, size: [1, 1]}}
bodies:
  - {name: ground, fixtures: [{shape: chain, vertices: [[-9, 9], [-9, 0], [0, 0], [9, 0], [9, 9]]}]}
  - {name: zone, position: [-3, 1], fixtures: [{sensor: true}]}
  - {repeat: {i: 3}, name: "crate{i}", type: dynamic, position: [0, 0.5 + i], fixtures: [{}]}
  - {name: idle, type: dynamic, position: [-7, 0.5], fixtures: [{}]}
  - name: ball
    type: dynamic
    position: [5, 3]
    fixtures: [{shape: circle, radius: 0.4, restitution: 0.6, rolling_resistance: 0.1}]
  - name: shot
    type: dynamic
    bullet: true
    active: false
    position: [-5, 1.2]
    drag: {constant: 0.01, point: [-0.3, 0], until_touch: true}
    fixtures: [{shape: capsule, vertices: [[-0.2, 0], [0.2, 0]], radius: 0.05, density: 20}]
  - {name: bob, type: dynamic, position: [4, 8], fixtures: [{}]}
  - {name: paddle, type: dynamic, position: [7, 1], fixtures: [{size: [1.6, 0.2]}]}
joints:
  - {name: cord, type: rope, body_b: bob, anchor_a: [2, 8], max_length: 2, break_force: 20}
  - {type: revolute, body_b: paddle, motor: {speed: 4, max_torque: 50}}
events:
  - {at: 45, do: [{set_body: {body: shot, active: true, velocity: [60, 0]}}]}
  - {touch: [shot, "crate*"], do: [{apply_impulse: {body: second, angular: "uniform(0, 1)"}}]}
  - {separate: [zone, shot], once: true, do: [{set_world: {gravity: [1, -9]}}]}
  - {at: 80, do: [{explode: {position: [0, 0.2], radius: 3, impulse_per_length: 2}}]}
probes:
  - {name: grounded, value: "grounded + touching('ball', 'ground')"}
  - {name: height, ray: [[0, 0], [0, -9]], body: bob}
expect:
  - {at: 40, that: not idle.awake}
  - {that: "grounded > 0 and not exists('cord') and abs(crate1.x) > 0.1"}
