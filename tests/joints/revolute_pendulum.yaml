description: A compound pendulum swings with the period that its inertia about the hinge gives it.
params:
  m: 10**uniform(-3, 3)
  r: uniform(0.5, 3)
  gyration: uniform(0.1, 1.5)
  rate: sqrt(10*r/(r**2 + gyration**2))
  a: 0.05
world: {frames: 240, allow_sleep: false}
bodies:
  - {name: bob, type: dynamic, angle: a, mass_data: {mass: m, center: [0, -r], inertia: m*gyration**2}}
joints:
  - {name: hinge, type: revolute, body_b: bob, reference_angle: 0}
expect:
  - {from: 0, that: abs(hinge.position - a*cos(rate*t)) < 0.04*a}
  - {from: 0, that: abs(hinge.speed + a*rate*sin(rate*t)) < 0.04*a*rate}
  - {from: 0, that: "hypot(bob.x, bob.y) < 0.001"}
  - {from: 5, that: abs(hinge.force/(10*m) - 1) < 0.01 and hinge.torque == 0}
