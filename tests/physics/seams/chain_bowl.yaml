description: A ball rolls to and fro in a finely divided bowl, stays on it, and keeps most of its energy.
params: {bowl: "uniform(2, 6)", r: "uniform(0.1, 0.5)", n: "randint(150, 400)", a: "uniform(0.4, 1.2)", path: bowl - r}
world: {frames: 300}
defaults: {fixture: {friction: 1}}
bodies:
  - {name: dish, fixtures: [{shape: chain, vertices: [{repeat: {i: n + 1}, x: bowl*cos(pi*i/n), y: -bowl*sin(pi*i/n)}]}]}
  - {name: ball, type: dynamic, position: [path*sin(a), -path*cos(a)], mass_data: {mass: 1}, fixtures: [{shape: circle, radius: r}]}
probes:
  - {name: kept, value: (world.kinetic + world.potential + 10*path)/(10*path*(1 - cos(a)))}
expect:
  - {from: 0, that: "abs(hypot(ball.x, ball.y) - path) < 0.005 and 0.85 < kept < 1.02"}
