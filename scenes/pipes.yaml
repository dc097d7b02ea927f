description: A tap fills a funnel, and the water runs down two pipes into a cup.
world: {duration: 7}

defaults: {fixture: {shape: chain, color: gray}}
bodies:
  - name: funnel
    fixtures:
      - vertices: [[-0.9, 5], [-0.2, 4.2], [-0.2, 3.6], [0.1, 3.3], [2.5, 2.8]]
      - vertices: [[0.9, 5], [0.2, 4.2], [0.2, 3.8], [0.3, 3.7], [2.5, 3.25]]
  - name: return_pipe
    fixtures:
      - vertices: [[3.2, 3.6], [3.4, 2.8], [3.3, 2.3], [3, 2.05], [1.2, 1.65], [1.1, 1.3]]
      - vertices: [[2.5, 2.8], [2.5, 2.45], [0.8, 2.05], [0.6, 1.3]]
  - name: cup
    fixtures:
      - vertices: [[-0.3, 1.4], [0, 0], [1.7, 0], [2, 1.4]]

particles:
  radius: 0.035
  emitters:
    - {name: water, shape: box, size: [0.4, 0.3], position: [0, 5.2], rate: 200, until: 3s}

probes:
  - {name: in_cup, group: water, overlap: {shape: box, size: [2, 1.3], center: [0.85, 0.65]}}

expect:
  - {from: 1, that: water.min_y > 0}
  - {that: in_cup > 0.97 * water.count > 500}

log: {every: 20, precision: 0.002}
view: {region: [[-1.5, -0.3], [4, 5.7]]}
