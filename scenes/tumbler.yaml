description: A kinematic drum with three paddles tumbles shapes placed at random.
world: {duration: 5, seed: 1}

bodies:
  - name: drum
    type: kinematic
    angular_velocity: 0.9
    fixtures:
      - shape: chain
        loop: true
        vertices: [{repeat: {i: 36}, x: 4 * cos(i * 10deg), y: 4 * sin(i * 10deg)}]
      - repeat: {i: 3}
        shape: box
        size: [1.2, 0.2]
        center: [3.4, 0]
        transform: [{rotate: i * 120deg}]
  - repeat: {i: 40}
    name: "piece{i}"
    type: dynamic
    position: ["uniform(-2.5, 2.5)", "uniform(-2.5, 2.5)"]
    angle: uniform(0, pi)
    avoid_overlap: true
    color: ["randint(40, 240)", 130, "randint(60, 220)"]
    fixtures:
      - {if: i % 2 == 0, shape: circle, radius: "uniform(0.15, 0.3)"}
      - {if: i % 2 == 1, shape: box, size: ["uniform(0.3, 0.6)", 0.35]}

expect:
  - {from: 0, each: "piece*", that: "hypot(each.x, each.y) < 4"}

log: {every: 15, precision: 0.001, tables: [bodies, properties, fixtures, world]}
