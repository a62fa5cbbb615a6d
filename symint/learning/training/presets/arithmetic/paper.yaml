# The paper's network, training and search over heads and widths. It needs GPUs; the paper's sampler is `random`.
trials: 12
epochs: 150
grace_epochs: 150
layers: 1
heads: [4, 8]
width: [256, 512, 1024]
expansion: [1, 2, 4]
positions: label
window: 0
focus: 0
teacher_forcing: false
learning_rate: 1.0e-4
batch_size: 128
weight_decay: 0.0
