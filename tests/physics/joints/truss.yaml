description: A truss of rods, which is all loops, carries a load with the reactions of statics.
params: {bays: "2*randint(2, 5)", load: "uniform(2, 20)"}
world: {frames: 420, allow_sleep: false}
defaults: {body: {type: dynamic, linear_damping: 2, mass_data: {mass: 1}}, joint: {type: distance}}
bodies:
  - {repeat: {i: bays + 1}, name: "low{i}", position: [i, 0], mass_data: {mass: load if i == bays/2 else 1}}
  - {repeat: {i: bays}, name: "high{i}", position: [i + 0.5, 1]}
joints:
  - {repeat: {i: bays}, body_a: "low{i}", body_b: "low{i + 1}"}
  - {repeat: {i: bays - 1}, body_a: "high{i}", body_b: "high{i + 1}"}
  - {repeat: {i: bays, side: 2}, body_a: "high{i}", body_b: "low{i + side}"}
  - {name: pin, type: revolute, body_b: low0}
  - {name: roller, type: wheel, body_b: "low{bays}", axis: [1, 0]}
expect:
  - {from: 0, that: "low{bays//2}.y > -0.03*bays"}
  - {that: abs(pin.force/(5*(2*bays + load)) - 1) < 0.01 and abs(roller.force/pin.force - 1) < 0.01}
