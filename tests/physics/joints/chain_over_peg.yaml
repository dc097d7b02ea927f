description: A chain with a heavy weight at each end hangs over a peg without cutting into it.
params: {load: "10**uniform(0.5, 1.7)", r: "uniform(0.6, 1.5)", n: 10, step: pi/n, ring: (r + 0.05)/cos(step/2), link: 2*ring*sin(step/2)}
world: {frames: 360}
defaults: {body: {type: dynamic, mass_data: {mass: 1}}, fixture: {friction: 0.6}, joint: {type: revolute}}
bodies:
  - {name: peg, type: static, fixtures: [{shape: circle, radius: r}]}
  - {repeat: {i: n}, name: "link{i}", angle: (i + 0.5)*step, fixtures: [{shape: capsule, vertices: [[r + 0.05, -link/2], [r + 0.05, link/2]], radius: 0.05}]}
  - {repeat: {i: 2}, name: "weight{i}", position: [ring*(1 - 2*i), -3], mass_data: {mass: load, inertia: load}}
joints:
  - {repeat: {i: n - 1}, body_a: "link{i}", body_b: "link{i + 1}", anchor: [ring*cos((i + 1)*step), ring*sin((i + 1)*step)]}
  - {repeat: {i: 2}, type: rope, body_a: "link{i*(n - 1)}", body_b: "weight{i}", anchor_a: [ring*(1 - 2*i), 0]}
expect:
  - {each: "link*", from: 0, that: "hypot(each.cx, each.cy) > r + 0.02"}
  - {each: "weight*", from: 0, that: abs(each.y + 3) < 0.1}
  - {each: "weight*", that: each.speed < 0.05}
