description: A column of water collapses, runs over a step and climbs the far wall.
params: {height: 2, length: 6}
world: {duration: 3}

bodies:
  - name: tank
    fixtures:
      - {shape: chain, loop: true, vertices: [[0, 0], [length, 0], [length, 3.5], [0, 3.5]]}
      - {shape: polygon, vertices: [[3.4, 0], [4, 0], [4, 0.3]]}

particles:
  radius: 0.03
  damping_strength: 0.2
  groups:
    - {name: water, shape: box, size: [1.5, height], position: [0.78, height / 2 + 0.03]}

expect:
  # Shallow-water theory bounds the speed of the front by 2 sqrt(g height).
  - {from: 0, that: water.max_x < 1.6 + 2 * sqrt(10 * height) * t}
  - {at: 1.5s, that: water.max_x > length - 0.1}
  - {from: 0, that: water.min_x > 0 and water.max_x < length and water.min_y > 0}

log: {every: 20, precision: 0.002}
