description: Joined bodies pass through each other, unless the joint lets them collide or is gone.
params: {drop: "uniform(0.05, 0.5)"}
world: {frames: 150}
defaults: {fixture: {shape: box, size: [1, 1]}}
bodies:
  - {repeat: {i: 12}, name: "base{i}", position: [3*i, -0.5], fixtures: [{}]}
  - {repeat: {i: 12}, name: "crate{i}", type: dynamic, position: [3*i, 0.5 + drop], fixtures: [{}]}
joints:
  - {repeat: {i: 2}, body_a: "base{i}", body_b: "crate{i}", collide_connected: i, type: prismatic, axis: [0, 1]}
  - {repeat: {i: 2}, body_a: "base{i + 2}", body_b: "crate{i + 2}", collide_connected: i, type: wheel, axis: [0, 1]}
  - {repeat: {i: 2}, body_a: "base{i + 4}", body_b: "crate{i + 4}", collide_connected: i, type: rope, max_length: 50}
  - {repeat: {i: 2}, body_b: "base{i + 6}", body_a: "crate{i + 6}", collide_connected: i, type: angular}
  - {repeat: {i: 4}, name: "tie{i + 8}", body_a: "base{i + 8}", body_b: "crate{i + 8}", collide_connected: i == 0, type: ratchet, step: 1}
events:
  - {at: 3, do: [{destroy: {joint: tie9}}, {set_joint: {joint: tie11, collide_connected: true}}]}
  - {at: 60, do: [{set_joint: {joint: tie8, collide_connected: false}}]}
expect:
  - {at: 60, that: abs(crate8.y - 0.5) < 0.01}
  - {repeat: {i: 6}, that: "crate{2*i}.y < -5 and abs(crate{2*i + 1}.y - 0.5) < 0.01"}
