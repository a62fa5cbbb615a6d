# Solvers of about the shipped size, for a few cores.
trials: 12
epochs: 10
grace_epochs: 3  # a solver learns to copy first, and only then to calculate
width: {low: 48, high: 128, step: 16}
learning_rate: {low: 1.0e-3, high: 6.0e-3, log: true}
weight_decay: {low: 0.01, high: 0.3, log: true}
