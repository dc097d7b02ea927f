description: Newton's cradle. One ball swings in, and one swings out.
params: {balls: 5, lift: 50deg, cord: 3}
world: {hz: 240, duration: 4, restitution_threshold: 0.05}

bodies:
  - {name: beam, position: [(balls - 1) * 0.51, cord + 0.1], fixtures: [{shape: box, size: [balls + 1, 0.2]}]}
  - repeat: {i: balls}
    let: {swing: lift if i == 0 else 0}
    name: "ball{i}"
    type: dynamic
    # The gaps make each impact one between two balls, as in steel.
    position: [1.02 * i - cord * sin(swing), cord - cord * cos(swing)]
    allow_sleep: false
    fixtures: [{shape: circle, radius: 0.5, restitution: 1, friction: 0}]

joints:
  - {repeat: {i: balls}, type: distance, body_a: beam, body_b: "ball{i}", anchor_a: [1.02 * i, cord]}

probes:
  - {name: highest, value: "max(highest, ball{balls - 1}.y)"}

expect:
  - {that: highest > 0.9 * cord * (1 - cos(lift))}
  - {from: 0, that: ball2.y < 0.02}

log: {every: 8}
