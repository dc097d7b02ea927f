description: A mouse joint hangs a body g / omega^2 under its target, follows it, and pulls no harder than it may.
params:
  m: 10**uniform(-4, 3)
  hertz: uniform(1, 5)
  a: uniform(-pi, pi)
  sag: 10/(2*pi*hertz)**2
world: {frames: 360}
defaults:
  body: {type: dynamic, mass_data: {mass: m, inertia: m/6}}
  joint: {type: mouse, spring: {hertz: hertz, damping_ratio: 0.9}}
bodies: [{name: hung}, {name: towed, gravity_scale: 0}]
joints:
  - {name: hand, type: mouse, body_b: hung, target: [1, 1], max_force: 1000*m}
  - {name: weak, type: mouse, body_b: towed, target: [500*cos(a), 500*sin(a)], max_force: 2*m}
events:
  - {at: 180, do: [{set_joint: {joint: hand, target: [-2, 3]}}]}
expect:
  - {at: 180, that: "hypot(hung.x - 1, hung.y - 1 + sag) < 0.005"}
  - {that: "hypot(hung.x + 2, hung.y - 3 + sag) < 0.005"}
  - {from: 1, that: "hypot(towed.vx - 2*t*cos(a), towed.vy - 2*t*sin(a)) < 0.01 and abs(weak.force/m - 2) < 0.002"}
