description: Boxes that a kinematic press squeezes are not shot out, and stand as before when it lifts.
params: {n: "randint(1, 4)", squeeze: "uniform(0.05, 0.3)", v: "uniform(0.2, 2)", down: round(60*(0.1 + n*squeeze)/v)}
world: {frames: 2*down + 240}
defaults: {fixture: {friction: 0.6}}
bodies:
  - {name: ground, fixtures: [{shape: box, size: [200, 2], center: [0, -1]}]}
  - {repeat: {k: 3, i: n}, name: "box{k}_{i}", type: dynamic, position: ["1.5*k + uniform(-0.02, 0.02)", i + 0.5], fixtures: [{shape: box, size: [1, 1]}]}
  - {name: press, type: kinematic, position: [1.5, n + 0.6], linear_velocity: [0, -v], fixtures: [{shape: box, size: [8, 1]}]}
events:
  - {at: down, do: [{set_body: {body: press, linear_velocity: [0, 0]}}]}
  - {at: down + 60, do: [{set_body: {body: press, linear_velocity: [0, v]}}]}
expect:
  - {each: "box*", from: 0, that: each.speed < 5 and each.y > 0}
  - {each: "box*", that: each.y > 0.48 and each.speed < 0.05}
