# As the shipped lstm-string-polish, but without the normal form. `make ablation` trains it.
normal_form: false
