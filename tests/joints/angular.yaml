description: Angular joints gear, stop, drive and spring the relative angle, and leave the bodies free to move.
params: {ratio: "uniform(0.3, 3)*(2*randint(0, 1) - 1)", spin: "uniform(2, 20)", stop: "uniform(0.5, 8)"}
world: {frames: 300, gravity: [0, 0], allow_sleep: false}
defaults: {body: {type: dynamic, mass_data: {mass: 1, inertia: 1}}, joint: {type: angular}}
bodies:
  - {name: a, angle: 2, angular_velocity: spin, linear_velocity: [1, 0]}
  - {name: b, angle: -1}
  - {name: stopped, angular_velocity: spin}
  - {name: driven}
  - {name: sprung}
joints:
  - {body_a: a, body_b: b, ratio: ratio}
  - {body_b: stopped, limit: [-1, stop]}
  - {name: drive, body_b: driven, motor: {speed: -spin, max_torque: 5}}
  - {body_b: sprung, spring: {hertz: 1, damping_ratio: 1, target: stop}}
expect:
  - {from: 5, that: abs(b.angle + 1 - ratio*(a.angle - 2)) < 0.003 and a.vx == 1 and b.speed == 0}
  - {from: 5, that: abs(a.omega*(1 + ratio**2)/spin - 1) < 0.002}
  - {from: 0, that: "stopped.angle < stop + 0.003 and abs(driven.omega + min(5*t, spin)) < 0.002"}
  - {at: 10, that: abs(drive.torque - 5) < 0.005 and drive.force == 0}
  - {that: abs(stopped.angle - stop) < 0.003 and abs(sprung.angle - stop) < 0.003}
