description: One ragdoll prefab, placed three times, falls down the stairs.
world: {duration: 3}
defaults: {fixture: {friction: 0.3}}

prefabs:
  doll:
    params: {id: 1}
    defaults:
      body: {type: dynamic, linear_velocity: [1.8, 0], color: [40 + 90 * (id - 1), 130, 220 - 80 * (id - 1)]}
      fixture: {shape: capsule, group: -id} # a doll's parts pass through each other
      joint: {type: revolute, motor: {speed: 0, max_torque: 0.03}} # a stalled motor is friction
    bodies:
      - {name: trunk, position: [0, 1.2], fixtures: [{vertices: [[0, -0.2], [0, 0.18]], radius: 0.14}]}
      - {name: head, position: [0, 1.66], fixtures: [{shape: circle, radius: 0.13}]}
      - {repeat: {s: 2}, name: "thigh{s}", position: [0, 0.92], angle: 0.4 * s,
         fixtures: [{vertices: [[0, 0], [0, -0.42]], radius: 0.075}]}
      - {repeat: {s: 2}, name: "shin{s}", position: [0.42 * sin(0.4 * s), 0.92 - 0.42 * cos(0.4 * s)],
         fixtures: [{vertices: [[0, 0], [0, -0.42]], radius: 0.06}]}
      - {repeat: {s: 2}, name: "arm{s}", position: [0, 1.42], angle: 2 * s - 0.6,
         fixtures: [{vertices: [[0, 0], [0, -0.55]], radius: 0.05}]}
    joints: # without an anchor, a joint is at body b's origin
      - {body_a: trunk, body_b: head, anchor: [0, 1.53], limit: [-30deg, 30deg]}
      - {repeat: {s: 2}, body_a: trunk, body_b: "thigh{s}", limit: [-30deg, 90deg]}
      - {repeat: {s: 2}, body_a: "thigh{s}", body_b: "shin{s}", limit: [-110deg, 0]}
      - {repeat: {s: 2}, body_a: trunk, body_b: "arm{s}"}

bodies:
  - name: stairs
    fixtures:
      - {repeat: {i: 8}, shape: box, size: [0.5, 3.2 - 0.4 * i], center: [0.5 * i, 1.6 - 0.2 * i]}
      - {shape: box, size: [9, 0.3], center: [4.25, -0.15]}

include:
  - repeat: {i: 3}
    prefab: doll
    name: "doll{i}"
    params: {id: i + 1}
    position: [1.0 * i, 3.3 - 0.8 * i]
    angle: -15deg

expect:
  - {each: "doll*", that: 0 < each.y < 2 and each.x > 1.5}

log: {every: 6, precision: 0.001, tables: [bodies, properties, fixtures, joints, world]}
