description: A tray on two posts carries a hundred or more boxes, and passes their whole weight on.
params: {n: "randint(40, 150)", m: "n*uniform(0.5, 2)"}
world: {frames: 240, allow_sleep: false}
defaults: {fixture: {friction: 0.6}}
bodies:
  - {name: tray, type: dynamic, position: [0.15*(n - 1), -0.25], mass_data: {mass: m}, fixtures: [{shape: box, size: [0.3*n + 1, 0.5]}]}
  - {repeat: {i: n}, name: "box{i}", type: dynamic, position: [0.3*i, "0.125 + uniform(0, 0.2)"], mass_data: {mass: 1}, fixtures: [{shape: box, size: [0.25, 0.25]}]}
joints:
  - {repeat: {i: 2}, name: "post{i}", type: wheel, body_b: tray, anchor: [0.3*(n - 1)*i, -0.25], axis: [0, 1], limit: [0, 1]}
expect:
  - {each: "box*", that: abs(each.y - 0.125) < 0.02 and each.speed < 0.02}
  - {that: abs((post0.force + post1.force)/(10*(n + m)) - 1) < 0.02}
