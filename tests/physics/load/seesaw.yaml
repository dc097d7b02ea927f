description: A heavy box and a light one balance on a plank when their moments are equal, and the pivot carries all three.
params: {ratio: "uniform(2, 20)", arm: "uniform(3, 5)"}
world: {frames: 120, allow_sleep: false}
defaults: {body: {type: dynamic}, fixture: {shape: box, size: [0.5, 0.5], friction: 0.6}}
bodies:
  - {name: plank, mass_data: {mass: 1}, fixtures: [{size: [11, 0.2]}]}
  - {name: light, position: [arm, 0.35], mass_data: {mass: 1}, fixtures: [{}]}
  - {name: heavy, position: [-arm/ratio, 0.35], mass_data: {mass: ratio}, fixtures: [{}]}
joints: [{name: pivot, type: revolute, body_b: plank, anchor: [0, 0.4]}]
expect:
  - {from: 0, that: abs(plank.angle) < 0.01}
  - {that: abs(pivot.force/(10*(2 + ratio)) - 1) < 0.01}
