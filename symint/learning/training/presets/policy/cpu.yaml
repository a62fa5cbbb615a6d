# The policy is small, so a trial takes about a minute for each 10,000 problems.
trials: 4
epochs: 5
grace_epochs: 2
learning_rate: {low: 2.0e-3, high: 1.0e-2, log: true}
dropout: {low: 0.1, high: 0.4}
weight_decay: {low: 0.03, high: 0.5, log: true}
