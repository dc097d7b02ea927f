description: >
  A runner jumps over enemies that are spawned on a timer and destroyed out of bounds.
  A ray tells it when to jump.
world: {dt: 1/300, duration: 8, velocity_iterations: 8, position_iterations: 4}

bodies:
  - {name: ground, position: [8, -0.5], fixtures: [{shape: box, size: [22, 1]}]}
  - name: runner
    type: dynamic
    position: [2, 0.9]
    fixed_rotation: true
    gravity_scale: 3
    color: "#3d7dd8"
    fixtures: [{shape: capsule, vertices: [[0, -0.5], [0, 0.5]], radius: 0.4}]

probes:
  - {name: clear_ahead, ray: [[0, -0.5], [10, -0.5]], body: runner}

events:
  - every: 1.5s
    do:
      - spawn:
          bodies:
            - let: {height: "uniform(0.6, 1.4)"}
              name: "enemy{count}"
              type: kinematic
              position: [18, height / 2]
              linear_velocity: [-8, 0]
              color: "#e4572e"
              fixtures: [{shape: box, size: [0.8, height]}]
  - when: clear_ahead < 3 and touching("runner", "ground")
    do: [{set_body: {body: runner, linear_velocity: [0, 13]}}]
  - {each: "enemy*", when: each.x < -3, do: [{destroy: {body: each}}]}

expect:
  - {from: 0, that: 'not touching("runner", "enemy*")'}
  - {that: 'not exists("enemy3") and exists("enemy4")'}

log: {every: 10}
view: {region: [[-3, -1], [19, 6]]}
