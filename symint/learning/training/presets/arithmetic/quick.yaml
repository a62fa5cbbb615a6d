# A trial of the whole chain: a few minutes on a laptop, for a solver that cannot yet calculate.
trials: 4
epochs: 3
updates: 200
width: [32, 48]
learning_rate: {low: 2.0e-3, high: 1.0e-2, log: true}
