description: A bridge of planks carries a crate, and breaks under a boulder.
params:
  planks: 14
  bend: 2.5deg # at each hinge
  span: sin(planks * bend / 2) / sin(bend / 2)
  strength: 5000 # newtons
world: {duration: 5}

bodies:
  - repeat: {side: 2}
    name: "cliff{side}"
    position: [(span + 3) * side - 1.5, -4]
    fixtures: [{shape: box, size: [2.8, 8]}]
  - {name: riverbed, position: [span / 2, -8.25], fixtures: [{shape: box, size: [span + 5.8, 0.5]}]}
  - repeat: {i: planks}
    # x and y read the previous turn's values, so each plank starts where the last one ended.
    let: {tilt: (i + 0.5 - planks / 2) * bend, x: x + cos(tilt), y: y + sin(tilt)}
    name: "plank{i}"
    type: dynamic
    position: [x, y]
    angle: tilt
    color: "#b5793b"
    fixtures: [{shape: box, size: [0.96, 0.22], center: [-0.5, 0], density: 10, friction: 0.8}]
  - {name: crate, type: dynamic, position: [4, -0.2], fixtures: [{shape: box, size: [0.9, 0.9], density: 5}]}
  - name: boulder
    type: dynamic
    position: [span / 2 + 1, 3]
    active: false
    color: "#30343f"
    fixtures: [{shape: circle, radius: 1, density: 25}]

joints: # without an anchor, a joint is at body b's origin
  - {name: west, type: revolute, body_a: cliff0, body_b: plank0, anchor: [0, 0]}
  - {name: east, type: revolute, body_a: cliff1, body_b: "plank{planks - 1}"}
  - repeat: {i: planks - 1}
    name: "hinge{i}"
    type: revolute
    body_a: "plank{i + 1}"
    body_b: "plank{i}"
    break_force: strength if i == planks // 2 else 5 * strength

events:
  - {at: 1.5s, do: [{set_body: {body: boulder, active: true}}]}

expect:
  - {until: 2s, that: crate.y > -1}
  - {that: 'not exists("hinge{planks // 2}") and boulder.y < -5'}

log: {every: 8, precision: 0.001}
