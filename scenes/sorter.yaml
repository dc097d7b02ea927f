description: >
  A conveyor carries boxes and balls over a grate. A collision filter lets only the balls through,
  and a sensor in each bin notices what arrives.
params: {BOX: 2, BALL: 4}
world: {duration: 9}

bodies:
  - name: belt
    fixtures:
      - {shape: box, size: [10, 0.3], center: [-5, 3], friction: 1, tangent_speed: 2}
      - {name: grate, shape: box, size: [4, 0.3], center: [2, 3], friction: 1, tangent_speed: 2,
         mask: BOX, color: "#f3a712"}
  - repeat: {i: 2}
    name: "bin{i}"
    position: [1.5 + 4 * i, 0]
    fixtures:
      - {shape: chain, vertices: [[-1.8, 1.8], [-1.5, 0], [1.5, 0], [1.8, 1.8]]}
      - {shape: box, size: [3, 1.4], center: [0, 0.7], sensor: true}
  - repeat: {i: 4}
    name: "box{i}"
    type: dynamic
    position: [-9 + 2 * i, 3.5]
    color: "#f3a712"
    fixtures: [{shape: box, size: [0.6, 0.6], friction: 1, category: BOX}]
  - repeat: {i: 4}
    name: "ball{i}"
    type: dynamic
    position: [-8 + 2 * i, 3.5]
    color: "#3d7dd8"
    fixtures: [{shape: circle, radius: 0.3, friction: 1, rolling_resistance: 0.3, category: BALL}]

expect:
  - {each: "ball*", that: abs(each.x - bin0.x) < 1.5 and each.y < 1.5}
  - {each: "box*", that: abs(each.x - bin1.x) < 1.5 and each.y < 1.8}
  - {that: 'touching("bin0", "ball*") and not touching("bin0", "box*")'}

log: {every: 10}
