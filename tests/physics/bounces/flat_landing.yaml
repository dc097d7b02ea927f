description: A box of any shape that lands flat leaves flat, and rises to e^2 of its drop.
params: {w: "10**uniform(-0.7, 0.6)", h: "10**uniform(-0.9, 0.2)", e: "uniform(0.3, 0.95)", drop: "uniform(1, 8)", tiled: "randint(0, 1)"}
world: {duration: (1 + 2*e + 2*e**2)*sqrt(drop/5) + 0.1}
defaults: {fixture: {friction: 0.6}}
bodies:
  - {name: box, type: dynamic, position: ["uniform(-1, 1)", h/2 + drop], angle: "pi*randint(0, 1)", fixtures: [{shape: box, size: [w, h], restitution: e}]}
  - {repeat: {i: 12 if tiled else 1}, position: [i - 6 if tiled else 0, -0.5], fixtures: [{shape: box, size: [1 if tiled else 12, 1]}]}
expect:
  - {from: 0, that: abs(sin(box.angle)) < 0.02 and abs(box.vx) < 0.02}
  - {at: round(60*(1 + e)*sqrt(drop/5)), that: abs((box.y - h/2)/(drop*e**2) - 1) < 0.06 + 0.02/(drop*e**2)}
