description: >
  A lander is flown to its pad by a feedback rule. Two rays measure its height; it leans towards
  the pad, and comes down more slowly the lower it is.
world: {gravity: [0, -1.6], duration: 30}

bodies:
  - name: moon
    fixtures:
      - shape: polygon
        vertices: [[-15, -1], [8, -1], [8, 3], [6, 3.6], [4, 1], [2.5, 0], [-2.5, 0], [-4, 1.8],
                   [-6, 1.2], [-8, 3], [-11, 0.8], [-15, 2]]
  - {name: pad, color: "#f3a712", fixtures: [{shape: box, size: [4, 0.2], center: [0, 0.1]}]}
  - name: lander
    type: dynamic
    position: [-12, 11]
    linear_velocity: [2, 0]
    color: "#3d7dd8"
    fixtures:
      - {shape: polygon, vertices: [[-0.6, -0.3], [0.6, -0.3], [0.7, 0.2], [0.3, 0.7], [-0.3, 0.7], [-0.7, 0.2]]}
      - {shape: capsule, vertices: [[-0.5, -0.3], [-0.9, -0.9]], radius: 0.05}
      - {shape: capsule, vertices: [[0.5, -0.3], [0.9, -0.9]], radius: 0.05}

probes:
  - {name: left, ray: [[-0.9, -0.95], [-0.9, -20]], body: lander}
  - {name: right, ray: [[0.9, -0.95], [0.9, -20]], body: lander}
  - {name: wanted_vy, value: "-0.2 - 0.3 * min(left, right) / (1 + abs(lander.x) / 3)"}
  - {name: wanted_angle, value: "clamp(0.2 * lander.x + 0.7 * lander.vx, -0.4, 0.4)"}
  - {name: thrust, value: "lander.mass * clamp(1.6 + 2 * (wanted_vy - lander.vy), 0, 4)"}

events:
  - when: not touching("lander", "pad")
    do:
      - apply_force:
          body: lander
          force: [-thrust * sin(lander.angle), thrust * cos(lander.angle)]
          torque: lander.inertia * (16 * (wanted_angle - lander.angle) - 8 * lander.omega)
  - {when: 'touching("lander", "pad") and lander.speed < 0.01', do: [{stop: {reason: landed}}]}

expect:
  - {from: 0, that: 'not touching("lander", "moon")'}
  - {from: 0, that: "min(left, right) > 0.3 or lander.speed < 0.6"}
  - {that: t < 30 and abs(lander.x) < 0.5}

log: {every: 10}
