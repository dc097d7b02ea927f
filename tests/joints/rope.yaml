description: A rope does nothing while it is slack, and when it snaps taut takes away only the speed along it.
params: {m: "10**uniform(-3, 3)", v: "uniform(1, 4)", length: "uniform(2, 4)", miss: "uniform(0.2, 1.5)"}
world: {duration: length/v + 0.1, gravity: [0, 0]}
bodies:
  - {name: bob, type: dynamic, position: [0, miss], linear_velocity: [v, 0], mass_data: {mass: m}}
joints:
  - {name: rope, type: rope, body_b: bob, max_length: length}
expect:
  - {from: 0, that: rope.position > length - 0.02 or abs(bob.vx - v) < 1e-6 and rope.force == 0}
  - {from: 0, that: rope.position < length + 0.003}
  - {that: abs(bob.speed*length/(v*miss) - 1) < 0.03}
