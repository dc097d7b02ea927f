description: A sleeping stack falls when its support is destroyed, moved, disabled, shrunk, filtered out or cut loose.
params: {n: "randint(1, 5)", kind: "randint(0, 2)"}
world: {frames: 180}
bodies:
  - {repeat: {k: 8}, if: kind == 0 and k < 7, name: "shelf{k}", position: [5*k, -0.1], fixtures: &board [{name: board, shape: box, size: [2, 0.2]}]}
  - {repeat: {k: 8}, if: kind > 0 and k < 7, name: "shelf{k}", type: kinematic, position: [5*k, -0.1], fixtures: *board}
  - {name: shelf7, type: dynamic, position: [35, -0.1], fixtures: *board}
  - {repeat: {k: 8, i: n}, name: "crate{k}_{i}", type: dynamic, position: [5*k, 0.25 + 0.5*i], fixtures: [{shape: box, size: [1, 0.5]}]}
joints:
  - {name: bracket, type: weld, body_b: shelf7}
events:
  - at: 120
    do:
      - destroy: {body: shelf0}
      - set_body: {body: shelf1, position: [5, 50]}
      - set_body: {body: shelf2, active: false}
      - set_fixture: {fixture: shelf3.board, transform: [{translate: [0, -20]}]}
      - set_fixture: {fixture: shelf4.board, mask: 0}
      - set_fixture: {fixture: shelf5.board, sensor: true}
      - set_body: {body: shelf6, type: dynamic}
      - destroy: {joint: bracket}
expect:
  - {each: "crate*", at: 120, that: not each.awake}
  - {each: "crate*", that: abs(each.vy + 10) < 0.2}
