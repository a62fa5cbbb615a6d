# The shipped `general` set. `make general` trains it. These are the best trials of `symint tune --preset general`,
# with their learning rates halved, since a trial is a thirtieth as long as a run.
bfloat16: true
muon: true
batch_size: 128
label_smoothing: 0.0
lstm: {width: 192, epochs: 6, learning_rate: 0.0054, weight_decay: 0.174}
transformer: {width: 128, epochs: 4, learning_rate: 0.0055, weight_decay: 0.061}
lstm-string-polish: {seed: 0}
lstm-string-irpp: {seed: 1}
lstm-subtree-polish: {seed: 2}
lstm-subtree-irpp: {seed: 3}
transformer-string-polish: {seed: 4}
transformer-string-irpp: {seed: 5}
transformer-subtree-polish: {seed: 6}
transformer-subtree-irpp: {seed: 7}
