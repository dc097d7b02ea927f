# Each system holds one pair, half a diameter apart: w = 0.5, too little for any pressure. The critical speed c is 10.
world: {gravity: [0, 0], dt: 0.1, frames: 20}
defs: [&system {radius: 0.5, iterations: 1}]
particles:
  - <<: *system
    groups: [{repeat: {i: 2}, name: "water{i}", points: [[i/2, 0]]}]
  - <<: *system
    groups: [{repeat: {i: 2}, name: "sand{i}", points: [[i/2, 0]], flags: [powder]}]
  - <<: *system
    groups: [{repeat: {i: 2}, name: "oil{i}", points: [[i/2, 0]], flags: [repulsive]}]
  - <<: *system
    groups: [{repeat: {i: 2}, name: "glue{i}", points: [[i/2, 0]], velocity: [i, 0], flags: [reactive, spring]}]
  - <<: *system
    groups:
      - {name: fence, points: [[-0.4, 0], [0.4, 0]], flags: [barrier, wall]}
      - {name: shot, points: [[0, 2]], velocity: [0, -9]}
  - <<: *system
    groups:
      - {name: posts, points: [[-0.4, 0], [0.4, 0]], flags: [wall]}
      - {name: passer, points: [[0, 2]], velocity: [0, -9]}
expect:
  - {that: water0.vx == 0 and water1.vx == 0}
  - {at: 1, that: abs(sand1.vx - 0.5*10*(0.5 - 0.25)) < 1e-5 and sand0.vx == -sand1.vx}
  - {at: 1, that: abs(oil1.vx - 10*0.5) < 1e-5 and oil0.vx == -oil1.vx}
  - {that: abs(glue1.x - glue0.x - 0.5) < 0.1 and abs(glue0.vx + glue1.vx - 1) < 1e-4}
  - {from: 0, that: shot.y > 0}
  - {that: passer.y < 0}
