description: A beam of sprung welds, however stiff, with a heavy tip, gains no energy.
params: {n: "randint(2, 12)", hertz: "10**uniform(0.7, 3)", damping: "uniform(0, 1)*randint(0, 1)", load: "10**uniform(0, 1.5)"}
world: {frames: 600, allow_sleep: false}
bodies:
  - {name: piece0}
  - {repeat: {i: n}, name: "piece{i + 1}", type: dynamic, position: [i + 0.5, 0], mass_data: {mass: load if i == n - 1 else 1, inertia: 0.1}}
joints:
  - {repeat: {i: n}, type: weld, body_a: "piece{i}", body_b: "piece{i + 1}", anchor: [i, 0], spring: {hertz: hertz, damping_ratio: damping}}
expect:
  - {from: 0, that: world.kinetic + world.potential < 0.1*(n + load)}
