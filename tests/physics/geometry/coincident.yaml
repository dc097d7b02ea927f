description: Bodies of any shape that are made on one spot come apart gently about their common centre.
params: {n: "randint(2, 5)", size: "10**uniform(-1, 0.3)", kind: "randint(0, 2)", x: "uniform(-50, 50)", a: "uniform(0, 3)*randint(0, 1)"}
world: {frames: 360, gravity: [0, 0], allow_sleep: false}
bodies:
  - repeat: {i: n}
    name: "twin{i}"
    type: dynamic
    position: [x, 7]
    angle: a
    linear_damping: 1
    fixtures:
      - {if: kind == 0, shape: circle, radius: size/2}
      - {if: kind == 1, shape: box, size: [size, size]}
      - {if: kind == 2, shape: capsule, vertices: [[-size/2, 0], [size/2, 0]], radius: size/2}
expect:
  - {repeat: {i: n, j: i}, that: "hypot(twin{i}.x - twin{j}.x, twin{i}.y - twin{j}.y) > size - 0.01"}
  - {each: "twin*", from: 0, that: "each.speed < 5 and hypot(each.x - x, each.y - 7) < 2*n*size + 1.5"}
  - {from: 0, that: "hypot(world.px, world.py) < 0.001*twin0.mass"}
