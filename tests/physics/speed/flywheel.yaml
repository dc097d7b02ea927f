description: Spin has no cap, and a lopsided wheel turns about its centre of mass.
params: {spin: "10**uniform(2, 3.7)*(2*randint(0, 1) - 1)", offset: "uniform(0, 2)"}
world: {frames: 120, gravity: [0, 0]}
bodies:
  - {name: wheel, type: dynamic, angular_velocity: spin, fixtures: [{shape: box, size: [0.5, 0.2], center: [offset, 0]}]}
  - {name: rotor, type: kinematic, position: [9, 0], angular_velocity: spin, fixtures: [{shape: box, size: [0.5, 0.2]}]}
expect:
  - {from: 1, that: abs(wheel.omega/spin - 1) < 1e-6 and abs(wheel.angle/(spin*t) - 1) < 1e-5}
  - {from: 1, that: "hypot(wheel.cx - offset, wheel.cy) < 1e-4 and abs(rotor.angle/(spin*t) - 1) < 1e-5"}
