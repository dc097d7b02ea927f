description: A sprung car drives over random hills. Try other hills with --seed.
params: {wheel_speed: 20, bumpiness: 0.25}
world: {duration: 10, seed: 3}
defaults: {fixture: {friction: 0.9}}

bodies:
  - name: hills
    fixtures:
      - shape: chain
        vertices:
          # The slope takes a random walk, pulled back towards the level.
          - repeat: {i: 110}
            let:
              slope: "0 if i < 12 else 0.75 * slope + uniform(-bumpiness, bumpiness)"
              height: height + slope
            x: i - 8
            y: height
  - name: chassis
    type: dynamic
    position: [0, 1]
    color: "#e4572e"
    fixtures:
      - shape: polygon
        vertices: [[-1.6, -0.3], [1.6, -0.3], [1.6, 0.1], [0.7, 0.25], [0.2, 0.75], [-1.1, 0.75], [-1.6, 0.2]]
  - repeat: {i: 2}
    name: "wheel{i}"
    type: dynamic
    position: [2.1 * i - 1.05, 0.45]
    color: "#30343f"
    fixtures: [{shape: circle, radius: 0.42, density: 2}]

joints:
  - repeat: {i: 2}
    name: "axle{i}"
    type: wheel
    body_a: chassis
    body_b: "wheel{i}"
    axis: [0, 1]
    spring: {hertz: 4, damping_ratio: 0.7}
    limit: [-0.25, 0.25]
    motor: {speed: -wheel_speed, max_torque: 7}

expect:
  - {from: 0, that: abs(chassis.angle) < 60deg}
  - {that: chassis.x > 40}

log: {every: 4, tables: [bodies, properties, fixtures, joints, world]}
view: {follow: chassis, region: [[-8, -3], [8, 5]]}
