description: A crate up to 30 times as heavy as a plank lands on a slack bridge, which holds it without parting.
params: {n: "2*randint(5, 15)", ratio: "uniform(2, 30)", dip: "uniform(0.05, 0.2)", drop: "uniform(0.1, 2)"}
world: {frames: 480}
defaults: {fixture: {friction: 0.8}}
bodies:
  - repeat: {i: n}
    let: {slope: dip if i >= n/2 else -dip}
    name: "plank{i}"
    type: dynamic
    position: [(i + 0.5 - n/2)*cos(dip), abs(i + 0.5 - n/2)*sin(dip)]
    angle: slope
    linear_damping: 0.5
    fixtures: [{shape: box, size: [1, 0.2], density: 5}]
  - {name: crate, type: dynamic, position: [0, 0.8 + drop], mass_data: {mass: ratio}, fixtures: [{shape: box, size: [1.5, 1]}]}
joints:
  - {type: revolute, body_b: plank0, anchor: [-n/2*cos(dip), n/2*sin(dip)]}
  - {type: revolute, body_b: "plank{n - 1}", anchor: [n/2*cos(dip), n/2*sin(dip)]}
  - {repeat: {i: n - 1}, type: revolute, body_a: "plank{i}", body_b: "plank{i + 1}", anchor: [(i + 1 - n/2)*cos(dip), abs(i + 1 - n/2)*sin(dip)]}
expect:
  - {each: "plank*", from: 0, that: each.y > -0.1}
  - {from: 0, that: crate.y > 0.4}
  - {that: crate.speed < 0.5}
