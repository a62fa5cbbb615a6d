# The shipped `paper` set, where it differs from the default settings. `make weights` trains it.
lstm-string-polish: {seed: 0}
lstm-string-irpp: {seed: 1}
lstm-subtree-polish: # from the search in docs/results.md
  seed: 0
  width: 160
  batch_size: 16
  dropout: 0.05
  learning_rate: 0.0023014884909722828
  weight_decay: 0.09147292508819958
lstm-subtree-irpp: {seed: 3}
transformer-string-polish: {seed: 4}
transformer-string-irpp: {seed: 5}
transformer-subtree-polish: {seed: 6}
transformer-subtree-irpp: {seed: 7}
