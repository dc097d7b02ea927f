# checkpoint-v1.ckpt is this scene at frame 30. It holds a hash of this text, so do not edit it.
world: {frames: 60}
defaults: {fixture: {shape: box, size: [1, 1]}}
prefabs:
  balloon:
    bodies: [{name: skin, type: dynamic, gravity_scale: 0, fixtures: [{shape: circle, radius: 0.2}]}]
    events: [{do: [{apply_impulse: {body: skin, impulse: [0, skin.mass]}}]}]
bodies:
  - {name: ground, position: [0, -0.5], fixtures: [{size: [20, 1]}]}
  - {name: crate, type: dynamic, position: [0, 0.5], user_data: {kind: wood}, fixtures: [{}]}
  - {name: napper, type: dynamic, position: [2, 0.5], awake: false, fixtures: [{}]}
  - {name: stone, type: dynamic, position: [-3, 3], fixtures: [{}]}
  - {name: doomed, type: dynamic, position: [-6, 0.5], fixtures: [{}]}
  - {name: wheel, type: dynamic, position: [5, 3], fixtures: [{}]}
joints: [{name: axle, type: revolute, body_b: wheel, motor: {speed: 2, max_torque: 100}}]
particles:
  radius: 0.1
  groups: [{name: jelly, shape: box, size: [0.3, 0.3], position: [8, 0.4], flags: [elastic]}]
  emitters: [{name: tap, shape: circle, radius: 0.3, position: [-8, 1], rate: 6}]
events:
  - {at: 20, do: [{spawn: {include: [{prefab: balloon, name: red, position: [0, 5]}]}}]}
  - {at: 29, do: [{destroy: {body: doomed}}]}
  - {touch: ["st*", ground], do: [{destroy: {body: first}}]}
  - {at: 50, do: [{set_body: {body: crate, position: [0, 9]}}, {stop: {reason: done}}]}
probes: [{name: held, value: "held + touching('crate', 'ground')"}]
expect:
  - {that: "frame == 50 and held == 51 and not exists('stone') and not exists('doomed')"}
  - {that: abs(crate.y - 0.5) < 0.01 and abs(axle.position - 2*t) < 0.05}
  - {that: abs(red.skin.vy - 29) < 0.01 and tap.count == 5 and jelly.count == 9}
