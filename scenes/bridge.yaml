description: A bridge of planks carries a crate, and breaks under a boulder.
params: {planks: 14, strength: 1500}
world: {duration: 4}

bodies:
  - repeat: {side: 2}
    name: "cliff{side}"
    position: [(planks + 3) * side - 1.5, -3]
    fixtures: [{shape: box, size: [2.8, 6]}]
  - {name: riverbed, position: [planks / 2, -6.25], fixtures: [{shape: box, size: [planks + 6, 0.5]}]}
  - repeat: {i: planks}
    name: "plank{i}"
    type: dynamic
    position: [i + 0.5, 0]
    color: "#b5793b"
    fixtures: [{shape: box, size: [0.96, 0.22], density: 10, friction: 0.8}]
  - {name: crate, type: dynamic, position: [4, 0.6], fixtures: [{shape: box, size: [0.9, 0.9], density: 3}]}
  - name: boulder
    type: dynamic
    position: [planks / 2 + 1, 5]
    active: false
    color: "#30343f"
    fixtures: [{shape: circle, radius: 1, density: 25}]

joints:
  - {name: west, type: revolute, body_a: cliff0, body_b: plank0, anchor: [0, 0]}
  - {name: east, type: revolute, body_a: cliff1, body_b: "plank{planks - 1}", anchor: [planks, 0]}
  - repeat: {i: planks - 1}
    name: "rope{i}"
    type: rope
    body_a: "plank{i}"
    body_b: "plank{i + 1}"
    local_anchor_a: [0.48, 0]
    local_anchor_b: [-0.48, 0]
    max_length: 0.08
    break_force: 3 * strength

events:
  - {at: 1.5s, do: [{set_body: {body: boulder, active: true}}]}

expect:
  - {until: 2s, that: crate.y > -2}
  - {that: boulder.y < -4}

log: {every: 8, precision: 0.001}
