# Included by scene-1.yaml.
params: {height: 1}
world: {gravity: [0, 99]}
bodies: [{name: post, type: kinematic, position: [0, height]}]
probes: [{name: top, value: post.y}]
expect: [{that: top == 4}]
