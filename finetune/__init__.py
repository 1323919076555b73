"""Scripts that train the models. Run one as `python -m finetune.vectors --help`."""
