description: Each domino topples one that is a fifth taller.
params: {dominoes: 12, growth: 1.2}
world: {duration: 7}
defaults: {fixture: {friction: 0.5}}

bodies:
  - name: ground
    fixtures: [{shape: box, size: [17, 0.4], center: [7.5, -0.2], friction: 1}]
  - repeat: {i: dominoes}
    let: {height: 0.5 * growth**i, x: x + 0.5 * height} # x reads the previous turn's x
    name: "domino{i}"
    type: dynamic
    position: [x, height / 2]
    angular_velocity: -4 if i == 0 else 0
    color: [60 + 15 * i, 125 - 3 * i, 216 - 15 * i]
    fixtures: [{shape: box, size: [height / 8, height]}]

expect:
  - {each: "domino*", that: each.angle < -60deg}

log: {every: 10}
