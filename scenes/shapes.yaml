description: Every kind of shape tumbles into a bowl made of one smooth chain.
world: {duration: 5}
defaults:
  body: {type: dynamic}
  fixture: {friction: 0.5, rolling_resistance: 0.05}

bodies:
  - name: bowl
    type: static
    fixtures:
      - shape: chain
        vertices: [{repeat: {i: 25}, x: -5 * cos(i * pi / 24), y: 4 - 4 * sin(i * pi / 24)}]
      - {shape: segment, vertices: [[-5, 4], [-6, 6]]}
      - {shape: segment, vertices: [[5, 4], [6, 6]]}
  - {name: disc, position: [-3.5, 5], color: "#e4572e", fixtures: [{shape: circle, radius: 0.7}]}
  - {name: crate, position: [3, 5], color: "#f3a712", fixtures: [{shape: box, size: [1.4, 1]}]}
  - name: soap
    position: [1, 5.5]
    color: "#29a19c"
    fixtures: [{shape: box, size: [1, 0.4], radius: 0.25}]
  - name: pill
    position: [-1.5, 5]
    color: "#8e6bbf"
    fixtures: [{shape: capsule, vertices: [[-0.5, 0], [0.5, 0.3]], radius: 0.35}]
  - name: star # concave, so it is split into convex parts
    position: [0, 7.5]
    color: "#3d7dd8"
    fixtures:
      - shape: polygon
        vertices:
          - repeat: {i: 10}
            x: (1.1 - 0.6 * (i % 2)) * sin(i * 36deg)
            y: (1.1 - 0.6 * (i % 2)) * cos(i * 36deg)
  - name: hammer # two fixtures: the centre of mass lies in the head
    position: [-3, 7.5]
    color: "#5c946e"
    fixtures:
      - {shape: box, size: [1.8, 0.2]}
      - {shape: box, size: [0.4, 0.8], density: 8, transform: [{translate: [0.9, 0]}]}

expect:
  - {each: "*", that: abs(each.x) < 4 and each.y < 3.5}

log: {every: 4}
