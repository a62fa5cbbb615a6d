# For models that start from trained weights, as in `symint learn`.
trials: 2
epochs: 1
batch_size: 128
label_smoothing: 0.0
learning_rate: {low: 2.0e-4, high: 1.0e-3, log: true}
