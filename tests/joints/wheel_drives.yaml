description: A wheel slides freely along its axis, or rests on its spring or its limit, and its motor turns it.
params:
  a: uniform(0.3, pi - 0.3)
  m: 10**uniform(-3, 3)
  slope: 10*sin(a)
  hertz: uniform(1, 5)
  spin: uniform(-40, 40)
world: {frames: 240, allow_sleep: false}
defaults:
  body: {type: dynamic, mass_data: {mass: m, inertia: m/10}}
  joint: {type: wheel, axis: [cos(a), sin(a)]}
bodies: [{name: loose, angular_velocity: spin}, {name: sprung}, {name: stopped}]
joints:
  - {name: free, body_b: loose}
  - {name: strut, body_b: sprung, spring: {hertz: hertz, damping_ratio: 0.7}, motor: {speed: spin, max_torque: 2*m}}
  - {name: bump, body_b: stopped, spring: {hertz: 0.2}, limit: [-0.3, 0.1]}
expect:
  - {from: 0, that: abs(free.speed + slope*t) < 0.02 and abs(loose.omega - spin) < 0.001}
  - {from: 0, that: "abs(sprung.omega - clamp(spin, -20*t, 20*t)) < 0.01"}
  - {from: 0, that: abs(sprung.y*cos(a) - sprung.x*sin(a)) < 0.001 and bump.position > -0.303}
  - {that: abs(strut.position + slope/(2*pi*hertz)**2) < 0.001 and abs(bump.position + 0.3) < 0.003}
  - {that: abs(strut.force/m - 10) < 0.02}
