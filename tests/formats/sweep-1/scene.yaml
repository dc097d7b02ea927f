params: {size: 1}
world: {frames: 10}
bodies: [{name: ball, type: dynamic, fixtures: [{shape: circle, radius: size}]}]
events: [{if: size == 2, at: 5, do: [{stop: {reason: 'large, "really"'}}]}]
probes: [{name: height, value: ball.y}]
expect: [{that: size != 3}]
