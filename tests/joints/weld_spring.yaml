description: A sprung weld bends until its torque balances the load.
params:
  m: 10**uniform(-4, 3)
  r: uniform(0.3, 2)
  hertz: uniform(2, 6)
  stiffness: (2*pi*hertz)**2*(0.1 + r**2)
world: {frames: 180, allow_sleep: false}
bodies:
  - {name: arm, type: dynamic, mass_data: {mass: m, center: [r, 0], inertia: m/10}}
joints:
  - {name: root, type: weld, body_b: arm, spring: {hertz: hertz, damping_ratio: 0.7}}
expect:
  - {that: abs(stiffness*arm.angle/(10*r*cos(arm.angle)) + 1) < 0.01}
  - {that: "abs(root.torque/(10*m*r*cos(arm.angle)) - 1) < 0.01 and hypot(arm.x, arm.y) < 0.005"}
